// A URDF, and a motion whose columns are named after its joints.

#include "input.hpp"
#include "trajudge/io/file_kind.hpp"
#include "trajudge/io/motion_file.hpp"
#include "trajudge/io/urdf.hpp"

namespace trajudge::fuzz {

void read(std::string_view input, Warnings& warnings) {
  const auto parts = parts_of(input, 2);
  const auto path = save("robot.urdf", parts[0]);
  attempt([&] { io::kind_of_file(path); });
  const Robot robot = io::read_urdf(path, warnings);
  const io::MotionFile file(save("motion.csv", parts[1]), {.robot = &robot}, warnings);
}

}  // namespace trajudge::fuzz
