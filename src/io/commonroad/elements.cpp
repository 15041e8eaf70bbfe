#include "io/commonroad/elements.hpp"

#include <fmt/format.h>

#include <numbers>
#include <utility>

#include "io/numbers.hpp"
#include "trajudge/base/error.hpp"
#include "trajudge/base/text.hpp"

namespace trajudge::io::commonroad {

Pose2 Part::placed(const Pose2& pose) const {
  const Point2 position = pose.position() + rotated(offset.position(), unit_vector(pose.yaw));
  return {position.x, position.y, pose.yaw + offset.yaw};
}

Polygon Part::outline() const {
  constexpr int corners = 32;
  Polygon polygon = shape.vertices();
  if (shape.kind() == Shape::Kind::box) {
    for (const Point2 corner : shape.bounds().corners()) polygon.push_back(corner);
  }
  for (int i = 0; shape.kind() == Shape::Kind::circle && i < corners; ++i) {
    polygon.push_back(shape.radius() * unit_vector(2 * std::numbers::pi * i / corners));
  }
  for (Point2& vertex : polygon)
    vertex = offset.position() + rotated(vertex, unit_vector(offset.yaw));
  return polygon;
}

void Elements::refuse(Node element, std::string_view problem) const {
  throw Error(fmt::format("{}: <{}> {}", file_.place(element), element.name(), problem));
}

Node Elements::child(Node parent, const char* name) const {
  const Node found = parent.child(name);
  if (found.empty()) refuse(parent, fmt::format("has no <{}>", name));
  return found;
}

double Elements::number(Node element) const {
  const std::string_view text = trimmed(element.child_value());
  const std::optional<double> value = parse_number<double>(text);
  if (!value || !(std::abs(*value) <= Shape::max_size)) {
    refuse(element,
           fmt::format("holds '{:.60}'; expected a number within ±{}", text, Shape::max_size));
  }
  return *value;
}

Range Elements::range(Node element) const {
  if (element.child("intervalStart").empty()) {
    const double exact = number(element, "exact");
    return {exact, exact};
  }
  const Range range{number(element, "intervalStart"), number(element, "intervalEnd")};
  if (range.last < range.first) refuse(element, "ends before it starts");
  return range;
}

Polyline Elements::points(Node parent, std::size_t least) const {
  Polyline line;
  for (const Node element : parent.children("point")) line.push_back(point(element));
  if (line.size() < least) refuse(parent, fmt::format("needs {} or more points", least));
  return line;
}

std::optional<Shape> Elements::shape(Node element) const {
  const auto size = [&](const char* name) {
    const double value = number(element, name);
    if (value < 0) refuse(element.child(name), "must not be negative");
    return value;
  };
  const std::string_view name = element.name();
  if (name == "rectangle") return Shape::box(size("length"), size("width"));
  if (name == "circle") return Shape::circle(size("radius"));
  if (name == "polygon") return Shape::polygon(points(element, 3));
  return std::nullopt;
}

std::vector<Part> Elements::parts(Node parent) const {
  std::vector<Part> found;
  for (const Node element : parent.children()) {
    std::optional<Shape> outline = shape(element);
    if (!outline) continue;
    const Point2 centre =
        element.child("center").empty() ? Point2{} : point(element.child("center"));
    const double yaw = element.child("orientation").empty() ? 0 : number(element, "orientation");
    const double shift =
        element.child("originXShift").empty() ? 0 : number(element, "originXShift");
    found.push_back({std::move(*outline), {centre.x - shift, centre.y, yaw}});
  }
  return found;
}

Point2 Elements::position(Node state) const {
  const Node given = child(state, "position");
  const std::vector<Part> areas = parts(given);
  if (areas.empty()) return point(child(given, "point"));
  warnings_.add("some of the scenario's positions are areas; each is taken to be at its middle");
  return Box2::around(areas.front().outline()).centre;
}

}  // namespace trajudge::io::commonroad
