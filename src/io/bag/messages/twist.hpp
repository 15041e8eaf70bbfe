#pragma once

#include <array>

#include "io/bag/messages/common.hpp"

namespace trajudge::io::msg {

struct Twist {
  static constexpr const char* type = "geometry_msgs/msg/Twist";
  static constexpr const char* stamped_type = "geometry_msgs/msg/TwistStamped";

  std::array<double, 3> linear{};   ///< m/s
  std::array<double, 3> angular{};  ///< rad/s
};

Twist read_twist(CdrReader& cdr);
Twist read_stamped_twist(CdrReader& cdr);

}  // namespace trajudge::io::msg
