#include "trajudge/geometry/shape.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>
#include <utility>

#include "trajudge/base/error.hpp"

namespace trajudge {
namespace {

double checked_size(std::string_view name, double size) {
  if (size >= 0 && size <= Shape::max_size) return size;
  throw Error(fmt::format("the {} is {}; give metres from 0 to {}", name, size, Shape::max_size));
}

}  // namespace

bool contains(std::span<const Point2> polygon, Point2 point) {
  if (polygon.empty()) return false;
  int winding = 0;
  Point2 from = polygon.back();
  for (const Point2 to : polygon) {
    const bool rises = to.y > point.y;
    if (rises != (from.y > point.y) && rises == (cross(to - from, point - from) > 0)) {
      winding += rises ? 1 : -1;
    }
    from = to;
  }
  return winding != 0;
}

Box2 Box2::around(std::span<const Point2> points, Point2 axis) {
  Point2 low;
  Point2 high;
  for (const Point2 point : points) {
    const Point2 local = unrotated(point - points.front(), axis);
    low = {std::min(low.x, local.x), std::min(low.y, local.y)};
    high = {std::max(high.x, local.x), std::max(high.y, local.y)};
  }
  return {points.front() + rotated(0.5 * (low + high), axis), (high.x - low.x) / 2,
          (high.y - low.y) / 2, axis};
}

Box2 Box2::between(Point2 a, Point2 b) {
  const double length = norm(b - a);
  return {0.5 * (a + b), length / 2, 0, length > 0 ? (1 / length) * (b - a) : Point2{1, 0}};
}

std::array<Point2, 4> Box2::corners() const {
  const Point2 forward = half_length * axis;
  const Point2 left = half_width * Point2{-axis.y, axis.x};
  return {centre + forward + left, centre - forward + left, centre - forward - left,
          centre + forward - left};
}

double Box2::reach() const {
  const Point2 offset = unrotated(centre, axis);
  return norm({std::abs(offset.x) + half_length, std::abs(offset.y) + half_width});
}

Shape Shape::box(double length, double width) {
  Shape shape;
  shape.bounds_ = {{}, checked_size("length", length) / 2, checked_size("width", width) / 2};
  shape.swing_ = shape.bounds_.reach();
  return shape;
}

Shape Shape::circle(double radius) {
  Shape shape;
  shape.kind_ = Kind::circle;
  shape.bounds_ = {{}, checked_size("radius", radius), radius};
  return shape;
}

Shape Shape::polygon(Polygon vertices) {
  if (vertices.size() < 3) throw Error("a polygon needs three or more points");
  Shape shape;
  for (const Point2 vertex : vertices) {
    shape.swing_ = std::max(shape.swing_, checked_size("distance of a vertex", norm(vertex)));
  }
  shape.kind_ = Kind::polygon;
  shape.bounds_ = Box2::around(vertices);
  shape.vertices_ = std::move(vertices);
  return shape;
}

}  // namespace trajudge
