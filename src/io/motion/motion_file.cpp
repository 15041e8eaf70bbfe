#include "trajudge/io/motion_file.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/motion/roles.hpp"
#include "io/poses/matrices.hpp"
#include "trajudge/base/error.hpp"

namespace trajudge::io {
namespace {

/// Rows are turned into columns and back in blocks that stay in the cache.
constexpr std::size_t block_rows = 64;

std::vector<double> read_times(const Sheet& sheet, const Roles& roles,
                               std::optional<double> rate_hz) {
  std::vector<double> t(sheet.rows());
  if (rate_hz) {
    if (*rate_hz <= 0 || !std::isfinite(*rate_hz)) {
      throw Error(fmt::format("the frame rate is {} Hz, but must be above 0", *rate_hz));
    }
    for (std::size_t k = 0; k < t.size(); ++k) t[k] = static_cast<double>(k) / *rate_hz;
    return t;
  }
  t = sheet.seconds(*roles.time);
  for (std::size_t k = 0; k < t.size(); ++k) {
    if (!std::isfinite(t[k])) throw Error(sheet.place(k) + ": the row has no time");
    if (k > 0 && t[k] <= t[k - 1]) {
      throw Error(fmt::format("{}: time {}; remove the row, or give a regular rate with --rate",
                              sheet.place(k), t[k] == t[k - 1] ? "stands still" : "goes back"));
    }
  }
  return t;
}

/// A tracker that has lost its body writes zeros, which become a gap.
Pose read_pose(const Sheet& sheet, const PoseColumns& columns, std::size_t row) {
  const auto at = [&](std::optional<std::size_t> column) {
    return column ? sheet.column(*column)[row] : 0;
  };
  const auto& [x, y, z] = columns.position;
  const Quaternion gap{std::nan("")};
  Pose pose{columns.metres_per_unit * Vector3{at(x), at(y), at(z)}, gap};
  if (columns.matrix) {
    const Matrix3 matrix = matrix_of([&](std::size_t k) { return at((*columns.matrix)[k]); });
    const auto rotation = nearest_rotation(matrix);
    if (!rotation && norm(matrix.x) + norm(matrix.y) + norm(matrix.z) > 0) {
      throw Error(sheet.place(row) + ": the matrix is no rotation");
    }
    pose.rotation = rotation.value_or(gap);
  } else {
    const auto& q = *columns.quaternion;
    pose.rotation = normalized(Quaternion{at(q[0]), at(q[1]), at(q[2]), at(q[3])});
  }
  return pose;
}

/// The new values of columns, by their index.
using NewColumns = std::vector<std::pair<std::size_t, std::vector<double>>>;

void add_base(const PoseColumns& columns, std::span<const Pose> poses, NewColumns& changed) {
  std::vector<std::optional<std::size_t>> indices(columns.position.begin(), columns.position.end());
  if (columns.matrix) {
    indices.insert(indices.end(), columns.matrix->begin(), columns.matrix->end());
  } else {
    indices.insert(indices.end(), columns.quaternion->begin(), columns.quaternion->end());
  }
  std::vector<std::vector<double>> values(indices.size(), std::vector<double>(poses.size()));
  for (std::size_t k = 0; k < poses.size(); ++k) {
    const auto [x, y, z] = 1 / columns.metres_per_unit * poses[k].translation;
    const Quaternion& q = poses[k].rotation;
    std::array<double, 12> row{x, y, z, q.x, q.y, q.z, q.w};
    if (columns.matrix) {
      const Matrix3 m = to_matrix(q);
      row = {x, y, z, m.x.x, m.x.y, m.x.z, m.y.x, m.y.y, m.y.z, m.z.x, m.z.y, m.z.z};
    }
    for (std::size_t i = 0; i < values.size(); ++i) values[i][k] = row[i];
  }
  for (std::size_t i = 0; i < indices.size(); ++i) {
    if (indices[i]) changed.emplace_back(*indices[i], std::move(values[i]));
  }
}

}  // namespace

struct MotionFile::Source {
  std::unique_ptr<Sheet> sheet;
  Roles roles;
};

MotionFile::MotionFile(const std::filesystem::path& path, const MotionFileOptions& options,
                       Warnings& warnings)
    : source_(std::make_unique<Source>(Sheet::read(path, warnings))) {
  const Sheet& sheet = *source_->sheet;
  const std::size_t rows = sheet.rows();
  if (rows < 2) throw Error(fmt::format("{}: too few frames: there are {}", path.string(), rows));
  const Roles& roles = source_->roles = find_roles(sheet, options, warnings);
  motion.t = read_times(sheet, roles, options.rate_hz ? options.rate_hz : sheet.rate_hz());

  const std::size_t width = roles.joints.size();
  motion.joints.resize(rows * width);
  for (std::size_t first = 0; first < rows; first += block_rows) {
    for (std::size_t j = 0; j < width; ++j) {
      const auto values = sheet.column(roles.joints[j].column);
      for (std::size_t k = first; k < std::min(rows, first + block_rows); ++k) {
        motion.joints[k * width + j] = values[k] * roles.joints[j].scale;
      }
    }
  }
  for (const JointColumn& column : roles.joints) joints.push_back(column.joint);
  for (std::size_t k = 0; k < rows && roles.base; ++k)
    motion.base.push_back(read_pose(sheet, *roles.base, k));
}

MotionFile::~MotionFile() = default;

void MotionFile::write(const std::filesystem::path& path, const smooth::MotionView& changed) const {
  const auto& [sheet, roles] = *source_;
  const std::size_t rows = sheet->rows();
  const std::size_t width = roles.joints.size();
  NewColumns columns;
  for (const JointColumn& joint : roles.joints)
    columns.emplace_back(joint.column, std::vector<double>(rows));
  for (std::size_t first = 0; first < rows; first += block_rows) {
    for (std::size_t j = 0; j < width; ++j) {
      const double scale = roles.joints[j].scale;
      const auto given = sheet->column(roles.joints[j].column);
      for (std::size_t k = first; k < std::min(rows, first + block_rows); ++k) {
        const double value = changed.joints[k * width + j];
        columns[j].second[k] = value == given[k] * scale ? given[k] : value / scale;
      }
    }
  }
  if (roles.base) add_base(*roles.base, changed.base, columns);
  std::vector<ColumnReplacement> replacements;
  for (const auto& [index, values] : columns) replacements.push_back({index, values});
  sheet->write(path, replacements);
}

}  // namespace trajudge::io
