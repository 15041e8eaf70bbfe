#include "trajudge/trajectory/road.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "trajudge/base/error.hpp"

namespace trajudge {

Road::Road(std::vector<Area> areas) : areas_(std::move(areas)) {
  if (areas_.empty()) throw Error("a road needs one or more polygons");
  std::vector<Box2> boxes;
  for (const auto& [outline, limit] : areas_) {
    const auto usable = [](Point2 vertex) { return norm(vertex) <= Shape::max_size; };
    if (outline.size() < 3 || !std::ranges::all_of(outline, usable)) {
      throw Error(fmt::format("polygon {} needs three or more points, all finite and on the Earth",
                              boxes.size()));
    }
    const Point2 farthest = std::ranges::max(
        outline, {}, [first = outline.front()](Point2 to) { return dot(to - first, to - first); });
    boxes.push_back(Box2::around(outline, Box2::between(outline.front(), farthest).axis));
    if (limit) lowest_speed_limit_ = std::min(*limit, lowest_speed_limit_.value_or(*limit));
  }
  tree_ = BoxTree(boxes);
}

std::optional<double> Road::speed_limit_at(Point2 point) const {
  std::optional<double> highest;
  tree_.for_each_near({point}, [&](std::size_t index) {
    const Area& area = areas_[index];
    if (area.speed_limit > highest && contains(area.outline, point)) highest = area.speed_limit;
  });
  return highest;
}

Polygon lane_outline(const Polyline& left, const Polyline& right) {
  Polygon outline = right;
  outline.insert(outline.end(), left.rbegin(), left.rend());
  return outline;
}

}  // namespace trajudge
