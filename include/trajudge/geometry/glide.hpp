// Contacts between motions whose headings are known as vectors, which spares most sines.
#pragma once

#include <cmath>
#include <limits>

#include "trajudge/geometry/contact.hpp"

namespace trajudge {

/// The unit vector `heading`, turned by `angle`.
inline Point2 turned(Point2 heading, double angle) {
  if (std::abs(angle) > 0.1) return rotated(heading, unit_vector(angle));
  // The series are right to 3e-13.
  const double a2 = angle * angle;
  const double a4 = a2 * a2;
  return rotated(heading, {1 - a2 * (1.0 / 2) + a4 * (1.0 / 24 - a2 * (1.0 / 720)),
                           angle * (1 - a2 * (1.0 / 6) + a4 * (1.0 / 120 - a2 * (1.0 / 5040)))});
}

/// A pose with the constant rates at which it changes, in any unit of time.
struct Glide {
  Point2 position;
  Point2 heading{1, 0};
  Point2 velocity;
  double turn_rate = 0;

  /// Its unit of time is the whole motion.
  static Glide of(const Motion& motion) {
    return {motion.start.position(), unit_vector(motion.start.yaw), motion.shift, motion.turn};
  }

  Point2 position_at(double time) const { return position + time * velocity; }
  Point2 heading_at(double time) const {
    return turn_rate == 0 ? heading : turned(heading, time * turn_rate);
  }
  Glide after(double time) const {
    return {position_at(time), heading_at(time), velocity, turn_rate};
  }
};

/// Returning a std::optional would stall the caller, for a tenth of a search's time.
inline constexpr double no_contact = std::numeric_limits<double>::infinity();

/// As first_contact(), for two glides: a time up to `duration`, or `no_contact`.
double contact_time(const Box2& body, const Glide& glide, const Shape& other,
                    const Glide& other_glide, double duration);

}  // namespace trajudge
