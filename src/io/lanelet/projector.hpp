#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "trajudge/geometry/point.hpp"

namespace trajudge::io {

/// Turns WGS84 coordinates (degrees, and metres of height) into the map frame.
struct Projector {
  std::string name;  ///< As in map_projector_info.yaml.
  /// Empty for `Local`, where nodes carry their own x and y. Throws Error if it cannot project.
  std::function<Point2(double latitude, double longitude, double height)> project;
};

Projector local_projector();
Projector mgrs_projector();

/// The projector that a map_projector_info.yaml describes.
Projector read_projector(const std::filesystem::path& path);

}  // namespace trajudge::io
