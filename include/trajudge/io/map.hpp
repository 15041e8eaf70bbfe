#pragma once

#include <filesystem>

#include "trajudge/base/warnings.hpp"
#include "trajudge/critics/costmap.hpp"

namespace trajudge::io {

struct MapFile {
  critics::Map map;
  std::filesystem::path image;
};

/// Reads a ROS map: its YAML file, and the PGM or PNG image that this names.
MapFile read_map(const std::filesystem::path& yaml, Warnings& warnings);

}  // namespace trajudge::io
