#pragma once

#include <array>
#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "trajudge/io/table.hpp"
#include "trajudge/trajectory/poses.hpp"

namespace trajudge::io {

struct PoseTableOptions {
  /// Names for the columns, in place of the file's own, such as t, x, y, z, qw, qx, qy, qz.
  std::vector<std::string> columns;
  std::optional<TimeUnit> time_unit;
  bool euroc = false;        ///< Without a header, w comes first in the quaternion.
  bool covariances = false;  ///< Read them too, if there are any.
};

/// Where a table keeps its poses, as indices of its columns.
struct PoseColumns {
  std::optional<TimeColumn> time;
  std::optional<std::size_t> frame;
  std::array<std::optional<std::size_t>, 3> position;  ///< Only z can be absent.
  double metres_per_unit = 1;
  std::optional<std::array<std::size_t, 4>> quaternion;  ///< x, y, z, w
  std::optional<std::array<std::size_t, 9>> matrix;      ///< Of the rotation, row by row.
  std::array<std::optional<std::size_t>, 3> angles;      ///< Roll, pitch, yaw.
  /// The first of 12: the upper triangles of the orientation's and the position's covariance.
  std::optional<std::size_t> covariance;
};

/// By the names of the columns, or else by their number and values. What it assumes beyond plain
/// TUM or KITTI goes to `warnings`. Throws Error if the layout is ambiguous.
PoseColumns find_pose_columns(TableLayout layout, const PoseTableOptions& options,
                              Warnings& warnings);

/// Reads TUM, KITTI, EuRoC and other tables of poses.
PoseSeries read_pose_table(const std::filesystem::path& path, const PoseTableOptions& options,
                           Warnings& warnings);

/// Both lose no digit. TUM needs a series with time.
void write_tum(const std::filesystem::path& path, const PoseSeries& poses);
void write_kitti(const std::filesystem::path& path, const PoseSeries& poses);

}  // namespace trajudge::io
