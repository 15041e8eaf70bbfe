// A .npy or zip file; or the names and contents of members in turn, which get a sound zip.

#include <algorithm>
#include <string>
#include "input.hpp"
#include "trajudge/io/evo_files.hpp"
#include "trajudge/io/file_kind.hpp"
#include "trajudge/io/motion_file.hpp"
#include "trajudge/io/zip.hpp"

namespace trajudge::fuzz {

void read(std::string_view input, Warnings& warnings) {
  const auto parts = parts_of(input);
  const auto path = save("arrays", input);
  std::vector<io::ZipMember> members;
  for (std::size_t i = 1; i < parts.size(); i += 2) {
    members.push_back({std::string(parts[i - 1]), std::string(parts[i])});
  }
  if (!members.empty()) io::write_zip(path, members);
  attempt([&] { io::kind_of_file(path); });
  attempt([&] { io::read_result(path); });
  attempt([&] { io::read_transform(path, warnings); });
  io::MotionFile file(path, {}, warnings);
  // Only values that have changed are written anew.
  std::ranges::fill(file.motion.joints, 0.5);
  file.write(folder() / "copy", file.motion.view());
}

}  // namespace trajudge::fuzz
