#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

namespace trajudge::io {

/// Pixels of eight bits, row by row from the top.
struct GreyImage {
  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> grey;
  std::vector<std::uint8_t> alpha;  ///< Empty if the image has none.
};

/// Reads PNG, PGM or PPM, whatever the file is called.
GreyImage read_image(const std::filesystem::path& path);

}  // namespace trajudge::io
