#pragma once

#include <array>
#include <string_view>

#include "io/bag/messages/common.hpp"

namespace trajudge::io::msg {

/// Without its covariances, which are written as zeros.
struct Odometry {
  static constexpr const char* type = "nav_msgs/msg/Odometry";

  Header header;
  std::string_view child_frame;
  Pose pose;
  std::array<double, 3> linear{};   ///< m/s, in the child frame
  std::array<double, 3> angular{};  ///< rad/s
};

Odometry read_odometry(CdrReader& cdr);
void write(CdrWriter& cdr, const Odometry& odometry);

}  // namespace trajudge::io::msg
