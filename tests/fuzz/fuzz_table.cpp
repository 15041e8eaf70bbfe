// A table, as poses, a motion, a log of twists and a transform.

#include <algorithm>

#include "input.hpp"
#include "trajudge/io/evo_files.hpp"
#include "trajudge/io/motion_file.hpp"
#include "trajudge/io/pose_table.hpp"

namespace trajudge::fuzz {

void read(std::string_view input, Warnings& warnings) {
  const auto path = save("table.csv", input);
  attempt([&] { io::read_pose_table(path, {.covariances = true}, warnings); });
  attempt([&] { read_motion_log(path, warnings); });
  attempt([&] { io::read_transform(path, warnings); });
  io::MotionFile file(path, {}, warnings);
  // Only values that have changed are written anew.
  std::ranges::fill(file.motion.joints, 0.5);
  file.write(folder() / "copy.csv", file.motion.view());
}

}  // namespace trajudge::fuzz
