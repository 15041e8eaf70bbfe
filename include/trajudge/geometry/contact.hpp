#pragma once

#include <optional>

#include "trajudge/geometry/angle.hpp"
#include "trajudge/geometry/pose2.hpp"
#include "trajudge/geometry/shape.hpp"

namespace trajudge {

/// A move in which position and yaw change at constant rates.
struct Motion {
  Pose2 start;
  Point2 shift;
  double turn = 0;  ///< rad

  /// It turns the shorter way.
  static Motion between(const Pose2& from, const Pose2& to) {
    return {from, to.position() - from.position(), wrap_angle(to.yaw - from.yaw)};
  }

  Pose2 at(double fraction) const {
    return {start.x + fraction * shift.x, start.y + fraction * shift.y,
            start.yaw + fraction * turn};
  }

  Motion part(double from, double to) const {
    return {at(from), (to - from) * shift, (to - from) * turn};
  }
};

/// Bodies that turn may count as touching when they are twice this far apart, in metres.
inline constexpr double contact_tolerance = 1e-3;

/// The fraction of a motion at which its body first touches a box, or a segment, that stands still.
/// No overlap is missed, however brief. The body's outline is in the frame of the motion's pose.
std::optional<double> first_contact(const Box2& body, const Motion& motion, const Box2& fixed);

}  // namespace trajudge
