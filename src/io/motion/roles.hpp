#pragma once

#include "io/motion/sheet.hpp"
#include "trajudge/io/motion_file.hpp"
#include "trajudge/io/pose_table.hpp"

namespace trajudge::io {

struct JointColumn {
  std::size_t column = 0;
  MotionJoint joint;
  double scale = 1;  ///< From the column's unit to rad or m.
};

/// What each column of a motion file is. Those that are not listed stay as they are.
struct Roles {
  std::optional<TimeColumn> time;
  std::optional<PoseColumns> base;  ///< With a quaternion or a matrix; the position may be absent.
  std::vector<JointColumn> joints;
};

Roles find_roles(const Sheet& sheet, const MotionFileOptions& options, Warnings& warnings);

/// Picks the joints among the `columns` that are neither time nor base.
std::vector<JointColumn> find_joints(const Sheet& sheet, std::vector<std::size_t> columns,
                                     const MotionFileOptions& options, Warnings& warnings);

}  // namespace trajudge::io
