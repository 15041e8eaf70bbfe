#pragma once

#include <filesystem>

#include "trajudge/base/warnings.hpp"
#include "trajudge/trajectory/robot.hpp"

namespace trajudge::io {

/// The joints of a URDF in the file's order, with their limits. Meshes are not opened.
Robot read_urdf(const std::filesystem::path& path, Warnings& warnings);

}  // namespace trajudge::io
