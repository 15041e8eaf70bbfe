#include <algorithm>
#include <array>

#include "trajudge/base/text.hpp"
#include "trajudge/io/lanelet_map.hpp"

namespace trajudge::io {

std::shared_ptr<const Road> road_of(const LaneletMap& map) {
  constexpr std::array not_for_cars{"bicycle_lane",   "crosswalk", "pedestrian_lane",
                                    "shared_walkway", "stairs",    "walkway"};
  std::vector<Road::Area> areas;
  for (const Lanelet& lanelet : map.lanelets) {
    if (std::ranges::count(not_for_cars, lower_case(lanelet.subtype)) > 0) continue;
    const auto flat = [](const std::vector<MapPoint>& bound) {
      Polyline line(bound.size());
      std::ranges::transform(bound, line.begin(), &MapPoint::xy);
      return line;
    };
    Polygon outline = lane_outline(flat(lanelet.left), flat(lanelet.right));
    if (outline.size() >= 3) areas.push_back({std::move(outline), lanelet.speed_limit});
  }
  return areas.empty() ? nullptr : std::make_shared<const Road>(std::move(areas));
}

}  // namespace trajudge::io
