#include <fmt/compile.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "io/poses/matrices.hpp"
#include "io/poses/named_columns.hpp"
#include "trajudge/base/error.hpp"
#include "trajudge/io/pose_table.hpp"

namespace trajudge::io {
namespace {

/// Of a matrix with a missing entry, or of zeros, as trackers write when they are lost.
constexpr Quaternion no_rotation{0, 0, 0, 0};

Quaternion rotation_of(const Matrix3& m, const TableReader& table) {
  if (const auto rotation = nearest_rotation(m)) return *rotation;
  if (!std::isnormal(dot(m.x, m.x) + dot(m.y, m.y) + dot(m.z, m.z))) return no_rotation;
  throw Error(fmt::format("{}: the matrix is not a rotation: it is scaled, skewed or mirrored",
                          table.layout().place(table.line_number())));
}

Matrix3 symmetric(std::span<const double> upper) {
  return {{upper[0], upper[1], upper[2]},
          {upper[1], upper[3], upper[4]},
          {upper[2], upper[4], upper[5]}};
}

/// Makes a pose of each row.
class RowDecoder {
 public:
  RowDecoder(const TableReader& table, const PoseColumns& columns, const PoseTableOptions& options)
      : table_(table), columns_(columns) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const std::optional<std::size_t> column = columns.angles[axis];
      if (!column) continue;
      const std::string unit =
          unit_of({options.columns.empty() ? table.layout().columns[*column].name
                                           : options.columns[*column]});
      if (unit.starts_with("deg") || unit == "°") radians_per_unit_[axis] = std::numbers::pi / 180;
      unit_given_[axis] = !unit.empty();
    }
  }

  Pose pose(std::span<const double> row) const {
    const auto& [x, y, z] = columns_.position;
    return {columns_.metres_per_unit * Vector3{row[*x], row[*y], z ? row[*z] : 0}, rotation(row)};
  }

 private:
  Quaternion rotation(std::span<const double> row) const {
    if (columns_.quaternion) {
      const auto& [x, y, z, w] = *columns_.quaternion;
      return {row[x], row[y], row[z], row[w]};
    }
    if (columns_.matrix) {
      return rotation_of(matrix_of([&](std::size_t k) { return row[(*columns_.matrix)[k]]; }),
                         table_);
    }
    return so3_exp(Vector3{0, 0, angle(row, 2)}) * so3_exp(Vector3{0, angle(row, 1), 0}) *
           so3_exp(Vector3{angle(row, 0), 0, 0});
  }

  double angle(std::span<const double> row, std::size_t axis) const {
    if (!columns_.angles[axis]) return 0;
    const double value = row[*columns_.angles[axis]];
    if (!unit_given_[axis] && std::abs(value) > 7 && std::isfinite(value)) {
      throw Error(
          fmt::format("{}: the angle {} could be in degrees; put the unit in the column's "
                      "name, as in yaw[deg] or yaw[rad], or in --est_columns or --ref_columns",
                      table_.layout().place(table_.line_number()), value));
    }
    return value * radians_per_unit_[axis];
  }

  const TableReader& table_;
  const PoseColumns& columns_;
  std::array<double, 3> radians_per_unit_{1, 1, 1};
  std::array<bool, 3> unit_given_{};
};

std::int64_t frame_of(const TableReader& table, std::size_t column) {
  const double frame = table.values()[column];
  if (!(std::abs(frame) < 1e15) || frame != std::floor(frame)) {
    throw Error(
        fmt::format("{}: the frame index '{}' is not a whole number; if the column is time, "
                    "give --time_unit",
                    table.layout().place(table.line_number()), table.text(column)));
  }
  return static_cast<std::int64_t>(frame);
}

/// Whether each four lines of the table are one 4×4 matrix.
bool holds_stacked_matrices(const TableLayout& layout) {
  const auto last_row_has = [&](std::size_t column, double value) {
    const std::vector<double>& sample = layout.columns[column].sample;
    for (std::size_t row = 3; row < sample.size(); row += 4) {
      if (sample[row] != value) return false;
    }
    return sample.size() >= 4;
  };
  return layout.columns.size() == 4 && last_row_has(0, 0) && last_row_has(1, 0) &&
         last_row_has(2, 0) && last_row_has(3, 1);
}

/// Returns the number of matrices.
std::size_t read_stacked_matrices(TableReader& table, PoseCollector& collector) {
  std::array<double, 16> m{};
  std::size_t lines = 0;
  for (; table.next(); ++lines) {
    std::ranges::copy(table.values(), m.begin() + lines % 4 * 4);
    if (lines % 4 != 3) continue;
    const Matrix3 rotation = matrix_of([&](std::size_t k) { return m[k + k / 3]; });
    collector.add_frame(table.line_number() - 3, static_cast<std::int64_t>(lines / 4),
                        {{m[3], m[7], m[11]}, rotation_of(rotation, table)});
  }
  if (lines % 4 != 0) {
    throw Error(fmt::format("{}: the last matrix has only {} of its 4 lines",
                            table.layout().place(table.line_number()), lines % 4));
  }
  return lines / 4;
}

/// Returns the number of rows.
std::size_t read_rows(TableReader& table, const PoseColumns& columns,
                      const PoseTableOptions& options, PoseCollector& collector) {
  const RowDecoder decoder(table, columns, options);
  std::int64_t rows = 0;
  for (; table.next(); ++rows) {
    const std::span<const double> row = table.values();
    const std::size_t line = table.line_number();
    const Pose pose = decoder.pose(row);
    bool added = false;
    if (!columns.time) {
      added =
          collector.add_frame(line, columns.frame ? frame_of(table, *columns.frame) : rows, pose);
    } else if (const double seconds = table.seconds(*columns.time); std::isfinite(seconds)) {
      added = collector.add(line, table.present_stamp(*columns.time), seconds, pose);
    } else {
      collector.add(line, std::nullopt, seconds, pose);
    }
    if (added && options.covariances && columns.covariance) {
      collector.add_covariance({.position = symmetric(row.subspan(*columns.covariance + 6)),
                                .orientation = symmetric(row.subspan(*columns.covariance))});
    }
  }
  return static_cast<std::size_t>(rows);
}

template <class AppendRow>
void write_rows(const std::filesystem::path& path, std::size_t rows, const AppendRow& append_row) {
  OutputFile file(path);
  // Twelve numbers of at most 24 characters. fmt is much quicker on a bare pointer.
  constexpr std::size_t longest_row = 320;
  std::string block(1 << 16, '\0');
  for (std::size_t i = 0; i < rows;) {
    char* end = block.data();
    while (i < rows && end + longest_row < block.data() + block.size()) end = append_row(end, i++);
    file.write({block.data(), end});
  }
  file.commit();
}

}  // namespace

PoseSeries read_pose_table(const std::filesystem::path& path, const PoseTableOptions& options,
                           Warnings& warnings) {
  TableReader table(path, warnings);
  PoseCollector collector(path.string(), table.expected_rows());
  const bool stacked = options.columns.empty() && holds_stacked_matrices(table.layout());
  const PoseColumns columns =
      stacked ? PoseColumns{} : find_pose_columns(table.layout(), options, warnings);
  const std::size_t rows = stacked ? read_stacked_matrices(table, collector)
                                   : read_rows(table, columns, options, collector);
  PoseSeries poses = std::move(collector).finish(
      [&](std::size_t line) { return table.layout().place(line); }, warnings);
  poses.has_orientations = stacked || columns.quaternion || columns.matrix || columns.angles[2];
  if (!columns.time && !columns.frame) poses.source_rows = rows;
  return poses;
}

void write_tum(const std::filesystem::path& path, const PoseSeries& poses) {
  if (!poses.timed()) {
    throw Error(fmt::format("{}: has no stamps, which a TUM file needs", poses.name));
  }
  write_rows(path, poses.size(), [&](char* out, std::size_t i) {
    return fmt::format_to(out, FMT_COMPILE("{} {} {} {} {} {} {} {}\n"),
                          format_seconds(poses.stamp(i)), poses.x[i], poses.y[i], poses.z[i],
                          poses.qx[i], poses.qy[i], poses.qz[i], poses.qw[i]);
  });
}

void write_kitti(const std::filesystem::path& path, const PoseSeries& poses) {
  write_rows(path, poses.size(), [&](char* out, std::size_t i) {
    const auto append = [&](const Vector3& row, double position, char end) {
      out = fmt::format_to(out, FMT_COMPILE("{} {} {} {}{}"), row.x, row.y, row.z, position, end);
    };
    const Matrix3 rotation = to_matrix(poses.orientation(i));
    append(rotation.x, poses.x[i], ' ');
    append(rotation.y, poses.y[i], ' ');
    append(rotation.z, poses.z[i], '\n');
    return out;
  });
}

}  // namespace trajudge::io
