#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "trajudge/io/motion_log.hpp"

namespace trajudge::io {

namespace role {
/// What a column can hold. Each is an index into role_names and MotionColumns::of.
enum Index : std::uint8_t {
  vx,
  vy,
  wz,
  odom_vx,
  odom_vy,
  odom_wz,
  x,
  y,
  yaw,
  qx,
  qy,
  qz,
  qw,
  new_plan
};
}  // namespace role

inline constexpr std::array<std::string_view, 14> role_names{
    "vx", "vy",  "wz", "odom_vx", "odom_vy", "odom_wz", "x",
    "y",  "yaw", "qx", "qy",      "qz",      "qw",      "new_plan"};

struct ScaledColumn {
  std::size_t index = 0;
  double to_si = 1;
};

struct MotionColumns {
  TimeColumn time;
  std::array<std::optional<ScaledColumn>, role_names.size()> of;
};

/// Gives the roles to the columns that the user names, and the rest by the columns' own names.
/// Throws Error if that is ambiguous or leaves nothing to judge. A pose is whole or absent.
MotionColumns find_motion_columns(const TableLayout& layout, const MotionLogOptions& options,
                                  Warnings& warnings);

}  // namespace trajudge::io
