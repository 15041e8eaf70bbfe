#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "trajudge/base/warnings.hpp"
#include "trajudge/geometry/point.hpp"
#include "trajudge/trajectory/road.hpp"

namespace trajudge::io {

/// A position in the map frame with its height, in metres.
struct MapPoint {
  double x = 0;
  double y = 0;
  double z = 0;

  Point2 xy() const { return {x, y}; }
};

/// A stretch of one lane. Both bounds run in the driving direction, and neither is empty.
struct Lanelet {
  std::int64_t id = 0;
  std::vector<MapPoint> left;
  std::vector<MapPoint> right;
  std::string subtype;                   ///< Such as "road" or "crosswalk"; may be empty.
  std::optional<double> speed_limit;     ///< m/s
  std::optional<bool> vehicles_allowed;  ///< By its `participant` tags, which override the subtype.

  /// The points halfway between the bounds, at most 5 m apart, as Autoware computes them.
  Polyline centerline() const;

  /// False for the ways of walkers and cyclists.
  bool for_cars() const;
};

/// Without the heights.
Polyline flattened(const std::vector<MapPoint>& bound);

struct LaneletMap {
  std::string origin;             ///< The file, for messages.
  std::string projector;          ///< Which projector was used and why, for messages.
  std::vector<Lanelet> lanelets;  ///< By rising id.

  /// Null if there is no such lanelet.
  const Lanelet* find(std::int64_t id) const;
};

/// Reads a Lanelet2 .osm file, or the lanelet2_map.osm of a folder, with the projector that
/// map_projector_info.yaml beside it names. A broken lanelet is left out with a warning.
LaneletMap read_lanelet_map(const std::filesystem::path& path, Warnings& warnings);

/// The lanelets, but for those of walkers and cyclists. Null if none is left.
std::shared_ptr<const Road> road_of(const LaneletMap& map);

}  // namespace trajudge::io
