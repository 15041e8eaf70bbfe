#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "trajudge/geometry/point.hpp"

namespace trajudge {

/// The unit vector at that angle from the x axis.
inline Point2 unit_vector(double angle) { return {std::cos(angle), std::sin(angle)}; }

/// `point` turned by the angle of the unit vector `axis`.
inline Point2 rotated(Point2 point, Point2 axis) {
  return {point.x * axis.x - point.y * axis.y, point.x * axis.y + point.y * axis.x};
}

/// `point` in the frame whose x axis is the unit vector `axis`.
inline Point2 unrotated(Point2 point, Point2 axis) {
  return {dot(axis, point), cross(axis, point)};
}

/// How far along the segment from `a` to `b` the point nearest to `point` lies, from 0 to 1.
inline double nearest_fraction(Point2 point, Point2 a, Point2 b) {
  const double along = dot(point - a, b - a);
  const double whole = dot(b - a, b - a);
  if (along <= 0) return 0;
  return along >= whole ? 1 : along / whole;
}

/// A ring of vertices in either direction, convex or not. The last is joined to the first.
using Polygon = std::vector<Point2>;

/// Whether `polygon` winds around `point`.
bool contains(std::span<const Point2> polygon, Point2 point);

/// A rectangle at any angle.
struct Box2 {
  Point2 centre;
  double half_length = 0;  ///< Along `axis`.
  double half_width = 0;
  Point2 axis{1, 0};  ///< A unit vector.

  /// The least box along `axis` that holds `points`, of which there must be one or more.
  static Box2 around(std::span<const Point2> points, Point2 axis = {1, 0});

  /// The segment from `a` to `b`, as a box without width.
  static Box2 between(Point2 a, Point2 b);

  /// Anticlockwise from the front left.
  std::array<Point2, 4> corners() const;

  Box2 grown(double margin) const {
    return {centre, half_length + margin, half_width + margin, axis};
  }

  /// This box, given in the frame of a body at `position` that heads along `heading`, in the
  /// frame around that body.
  Box2 placed(Point2 position, Point2 heading) const {
    return {position + rotated(centre, heading), half_length, half_width, rotated(axis, heading)};
  }

  /// Half the length of its shadow on the unit vector `direction`.
  double half_extent(Point2 direction) const {
    return half_length * std::abs(dot(axis, direction)) +
           half_width * std::abs(cross(axis, direction));
  }

  /// The distance of its farthest corner from the origin.
  double reach() const;

  friend bool operator==(const Box2&, const Box2&) = default;
};

/// The outline of a body in its own frame, in metres.
class Shape {
 public:
  enum class Kind : std::uint8_t { box, circle, polygon };

  /// No size or coordinate may be larger.
  static constexpr double max_size = 1e8;

  /// A point.
  Shape() = default;

  /// These throw Error for a size that is negative, too large or not a number, and for a polygon
  /// of fewer than three vertices. A box and a circle are centred on the origin.
  static Shape box(double length, double width);
  static Shape circle(double radius);
  static Shape polygon(Polygon vertices);

  Kind kind() const { return kind_; }

  /// Along the frame's axes. For a box it is the shape itself.
  const Box2& bounds() const { return bounds_; }

  /// For a circle.
  double radius() const { return bounds_.half_length; }

  /// For a polygon.
  const Polygon& vertices() const { return vertices_; }

  /// The farthest that the outline moves when the body turns by one radian.
  double swing() const { return swing_; }

  friend bool operator==(const Shape&, const Shape&) = default;

 private:
  Kind kind_ = Kind::box;
  Box2 bounds_;
  double swing_ = 0;
  Polygon vertices_;
};

}  // namespace trajudge
