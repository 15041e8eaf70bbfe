#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "trajudge/geometry/point.hpp"
#include "trajudge/io/lanelet_map.hpp"
#include "trajudge/trajectory/centerline.hpp"

namespace trajudge::io {

struct RoutePrimitive {
  std::int64_t id = 0;
  std::string type;  ///< "lane" or "area"; may be empty.

  friend bool operator==(const RoutePrimitive&, const RoutePrimitive&) = default;
};

/// Lanes that lie side by side, and the one of them to drive in.
struct RouteSegment {
  RoutePrimitive preferred;
  std::vector<RoutePrimitive> primitives;

  friend bool operator==(const RouteSegment&, const RouteSegment&) = default;
};

/// What we use of Autoware's LaneletRoute message.
struct Route {
  std::string origin;           ///< The file or topic, for messages.
  std::optional<Point2> start;  ///< In the map frame.
  std::optional<Point2> goal;
  std::vector<RouteSegment> segments;

  friend bool operator==(const Route&, const Route&) = default;
};

/// Reads a LaneletRoute as YAML: on its own, within a snapshot of topics, or as
/// `ros2 topic echo` prints it.
Route read_route(const std::filesystem::path& path);

/// The middle of the preferred lanes, with a new piece wherever one does not begin at the end of
/// the last. A route without lanes has no pieces. Throws Error if the route is not of this map.
Centerline route_centerline(const LaneletMap& map, const Route& route);

}  // namespace trajudge::io
