// An MCAP or ROS 1 file; or a metadata.yaml and the two files of a split recording.

#include "input.hpp"

namespace trajudge::fuzz {

void read(std::string_view input, Warnings& warnings) {
  const auto parts = parts_of(input);
  if (parts.size() == 1) {
    read_bag(save("drive", input), warnings);
    return;
  }
  save("metadata.yaml", parts[0]);
  save("drive_0.mcap", parts[1]);
  if (parts.size() > 2) save("drive_1.mcap.zstd", parts[2]);
  read_bag(folder(), warnings);
}

}  // namespace trajudge::fuzz
