#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>

#include "io/lanelet/bounds.hpp"
#include "trajudge/base/error.hpp"
#include "trajudge/io/route.hpp"

namespace trajudge::io {
namespace {

/// In metres. Lanelets that follow each other share their end nodes, so this is only for rounding.
constexpr double joint_tolerance = 0.01;

/// How far start and goal may lie from the route's lanes, in metres. One of them may be in a
/// car park, but a wrong projector moves both.
constexpr double max_gap_of_both = 10;
constexpr double max_gap_of_either = 100;

constexpr std::size_t max_points = 2'000'000;

bool is_area(const RouteSegment& segment) {
  return segment.preferred.type == "area" ||
         std::ranges::count(segment.primitives, RoutePrimitive{segment.preferred.id, "area"}) > 0;
}

std::vector<std::int64_t> preferred_lanes(const Route& route) {
  std::vector<std::int64_t> ids;
  for (const RouteSegment& segment : route.segments) {
    if (!is_area(segment)) ids.push_back(segment.preferred.id);
  }
  return ids;
}

void require_distinct(std::vector<std::int64_t> ids, const Route& route) {
  std::ranges::sort(ids);
  const auto twice = std::ranges::adjacent_find(ids);
  if (twice == ids.end()) return;
  throw Error(fmt::format("{}: the route names lanelet {} twice; give a route without a loop",
                          route.origin, *twice));
}

void require_in_map(std::span<const std::int64_t> ids, const LaneletMap& map, const Route& route) {
  const auto is_missing = [&](std::int64_t id) { return map.find(id) == nullptr; };
  const auto first = std::ranges::find_if(ids, is_missing);
  if (first == ids.end()) return;
  throw Error(fmt::format(
      "{}: the map lacks {} of the {} lanelets of the route in {}, such as {}; give the map on "
      "which the route was planned",
      map.origin, std::ranges::count_if(ids, is_missing), ids.size(), route.origin, *first));
}

/// From `pose` to the nearest bound of any lane of the route. Empty for a pose that is not given,
/// which a message shows by zeros.
std::optional<double> gap_to_lanes(std::optional<Point2> pose, const LaneletMap& map,
                                   const Route& route) {
  if (!pose || *pose == Point2{}) return std::nullopt;
  double gap = std::numeric_limits<double>::infinity();
  const auto measure = [&](const RoutePrimitive& primitive) {
    const Lanelet* lanelet = map.find(primitive.id);
    if (lanelet == nullptr) return;
    gap = std::min({gap, std::abs(signed_distance(lanelet->left, *pose)),
                    std::abs(signed_distance(lanelet->right, *pose))});
  };
  for (const RouteSegment& segment : route.segments) {
    measure(segment.preferred);
    std::ranges::for_each(segment.primitives, measure);
  }
  return gap;
}

void require_in_place(const LaneletMap& map, const Route& route) {
  const std::optional<double> start = gap_to_lanes(route.start, map, route);
  const std::optional<double> goal = gap_to_lanes(route.goal, map, route);
  const double farther = std::max(start.value_or(0), goal.value_or(0));
  const double nearer = std::min(start.value_or(0), goal.value_or(0));
  if (nearer <= max_gap_of_both && farther <= max_gap_of_either) return;
  throw Error(fmt::format(
      "{}: the {} of the route in {} lies {:.0f} m from its lanelets under the projector {}; give "
      "the map on which the route was planned, with its own map_projector_info.yaml beside it",
      map.origin, start == farther ? "start" : "goal", route.origin, farther, map.projector));
}

}  // namespace

Centerline route_centerline(const LaneletMap& map, const Route& route) {
  const std::vector<std::int64_t> ids = preferred_lanes(route);
  if (ids.empty()) return {};
  require_distinct(ids, route);
  require_in_map(ids, map, route);
  require_in_place(map, route);

  Centerline centerline;
  std::vector<Polyline>& pieces = centerline.pieces;
  std::size_t count = 0;
  for (const std::int64_t id : ids) {
    const Polyline points = map.find(id)->centerline();
    count += points.size();
    if (count > max_points) {
      throw Error(fmt::format("{}: the route's centerline has more than the limit of {} points",
                              route.origin, max_points));
    }
    if (pieces.empty() || norm(points.front() - pieces.back().back()) > joint_tolerance) {
      pieces.push_back({points.front()});
    }
    for (const Point2 point : std::span(points).subspan(1)) {
      if (point != pieces.back().back()) pieces.back().push_back(point);
    }
  }
  std::erase_if(pieces, [](const Polyline& piece) { return piece.size() < 2; });
  return centerline;
}

}  // namespace trajudge::io
