#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "trajudge/io/table.hpp"
#include "trajudge/smooth/options.hpp"
#include "trajudge/trajectory/robot.hpp"

namespace trajudge::io {

struct MotionFileOptions {
  std::optional<double> rate_hz;  ///< Frames are this regular, whatever time the file gives.
  std::optional<TimeUnit> time_unit;
  std::optional<bool> w_first;      ///< The order of a quaternion whose columns have no names.
  std::vector<std::string> joints;  ///< The only columns to take as joints, by name or from 1.
  const Robot* robot = nullptr;     ///< Its joints tell which columns are joints.
  bool guess_roles = true;          ///< Leaves columns that look like flags or counters alone.
};

/// A joint's column.
struct MotionJoint {
  std::string name;
  std::optional<std::size_t> robot_joint;
};

/// A table, .npy or .npz file of joints and perhaps a base pose, which can be written back in its
/// own form. What it assumed goes to `warnings`; what is ambiguous throws Error.
class MotionFile {
 public:
  MotionFile(const std::filesystem::path& path, const MotionFileOptions& options,
             Warnings& warnings);
  MotionFile(const MotionFile&) = delete;
  MotionFile& operator=(const MotionFile&) = delete;
  ~MotionFile();

  /// In m and rad, whatever units the header gives. The caller may move it away.
  smooth::Motion motion;
  std::vector<MotionJoint> joints;

  /// Writes the file with these joints and base in place of its own. All else stays as it was.
  void write(const std::filesystem::path& path, const smooth::MotionView& changed) const;

 private:
  struct Source;
  std::unique_ptr<Source> source_;
};

/// Adds the weights, pins and limits of a JSON or YAML file to `options`, whose joints have their
/// names. Where there is a limit already, the tighter one holds.
void read_smoothing_problem(const std::filesystem::path& path, smooth::Options& options,
                            Warnings& warnings);

}  // namespace trajudge::io
