#include <algorithm>
#include <array>

#include "trajudge/base/text.hpp"
#include "trajudge/io/lanelet_map.hpp"

namespace trajudge::io {

bool Lanelet::for_cars() const {
  constexpr std::array not_for_cars{"bicycle_lane",   "crosswalk", "pedestrian_lane",
                                    "shared_walkway", "stairs",    "walkway"};
  return vehicles_allowed.value_or(std::ranges::count(not_for_cars, lower_case(subtype)) == 0);
}

Polyline flattened(const std::vector<MapPoint>& bound) {
  Polyline line(bound.size());
  std::ranges::transform(bound, line.begin(), &MapPoint::xy);
  return line;
}

std::shared_ptr<const Road> road_of(const LaneletMap& map) {
  std::vector<Road::Area> areas;
  for (const Lanelet& lanelet : map.lanelets) {
    if (!lanelet.for_cars()) continue;
    Polygon outline = lane_outline(flattened(lanelet.left), flattened(lanelet.right));
    if (outline.size() >= 3) areas.push_back({std::move(outline), lanelet.speed_limit});
  }
  return areas.empty() ? nullptr : std::make_shared<const Road>(std::move(areas));
}

}  // namespace trajudge::io
