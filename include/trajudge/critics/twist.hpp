#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <string_view>

namespace trajudge::critics {

enum class Axis : std::uint8_t { x, y, theta };

inline constexpr std::array axes{Axis::x, Axis::y, Axis::theta};

constexpr std::string_view to_string(Axis axis) {
  if (axis == Axis::theta) return "theta";
  return axis == Axis::x ? "x" : "y";
}

/// A velocity in the robot's own frame.
struct Twist {
  double vx = 0;  ///< m/s, forward
  double vy = 0;  ///< m/s, to the left
  double wz = 0;  ///< rad/s, anticlockwise

  double operator[](Axis axis) const {
    if (axis == Axis::theta) return wz;
    return axis == Axis::x ? vx : vy;
  }

  friend bool operator==(const Twist&, const Twist&) = default;
};

inline bool is_finite(const Twist& twist) {
  return std::isfinite(twist.vx) && std::isfinite(twist.vy) && std::isfinite(twist.wz);
}

}  // namespace trajudge::critics
