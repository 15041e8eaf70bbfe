#pragma once

#include "trajudge/io/input_file.hpp"
#include "trajudge/io/npy.hpp"
#include "trajudge/io/output_file.hpp"
#include "trajudge/smooth/motion.hpp"

namespace trajudge::bench {

inline constexpr double cutoff_hz = 5;

/// From an array whose rows are the time, then joints or else one pose.
inline smooth::Motion read_motion(const char* path, bool poses) {
  const io::NpyArray array = io::parse_npy(io::read_file(path, 4096 * io::mebibyte), path);
  smooth::Motion motion;
  for (std::size_t k = 0; k < array.shape[0]; ++k) {
    const auto row = std::span(array.values).subspan(k * array.shape[1], array.shape[1]);
    motion.t.push_back(row[0]);
    if (poses) {
      motion.base.push_back({{row[1], row[2], row[3]}, {row[4], row[5], row[6], row[7]}});
    } else {
      motion.joints.insert(motion.joints.end(), row.begin() + 1, row.end());
    }
  }
  return motion;
}

/// The same rows without the time.
inline void write_motion(const char* path, const smooth::MotionView& motion) {
  std::vector<double> values(motion.joints.begin(), motion.joints.end());
  for (const auto& [p, q] : motion.base)
    values.insert(values.end(), {p.x, p.y, p.z, q.x, q.y, q.z, q.w});
  io::OutputFile file(path);
  file.write(io::format_npy(values, std::array{motion.frames(), values.size() / motion.frames()}));
  file.commit();
}

}  // namespace trajudge::bench
