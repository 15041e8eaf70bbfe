#pragma once

#include <optional>

#include "io/motion/columns.hpp"

namespace trajudge::io {

/// What the name of a column says about it.
struct ColumnMeaning {
  role::Index role = role::vx;
  bool plain = false;  ///< A velocity that is not said to be commanded or measured.
  int doubt = 0;       ///< Of several columns for one role, the one with the least is taken.
};

/// Reads names such as "v_cmd", "odomYaw", "/cmd_vel/linear/x" and "field.twist.twist.angular.z".
std::optional<ColumnMeaning> meaning_of(const TableColumn& column);

/// The factor from the unit in the name, as in "yaw [deg]" or "x_mm", to m, rad and s.
double factor_to_si(const TableColumn& column);

}  // namespace trajudge::io
