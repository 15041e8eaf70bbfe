#pragma once

#include <cmath>

#include "trajudge/geometry/point.hpp"

namespace trajudge {

/// A position and heading in the plane.
struct Pose2 {
  double x = 0;    ///< m
  double y = 0;    ///< m
  double yaw = 0;  ///< rad, anticlockwise from the x axis

  Point2 position() const { return {x, y}; }

  friend bool operator==(const Pose2&, const Pose2&) = default;
};

inline bool is_finite(const Pose2& pose) {
  return std::isfinite(pose.x) && std::isfinite(pose.y) && std::isfinite(pose.yaw);
}

}  // namespace trajudge
