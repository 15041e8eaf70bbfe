#pragma once

#include <cmath>
#include <numbers>

namespace trajudge {

/// The same direction within [−π, π].
inline double wrap_angle(double radians) {
  if (std::abs(radians) <= std::numbers::pi) return radians;
  return std::remainder(radians, 2 * std::numbers::pi);
}

}  // namespace trajudge
