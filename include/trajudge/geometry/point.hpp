#pragma once

#include <cmath>
#include <vector>

namespace trajudge {

/// A position in the plane, in metres.
struct Point2 {
  double x = 0;
  double y = 0;

  friend bool operator==(const Point2&, const Point2&) = default;
  friend Point2 operator+(Point2 a, Point2 b) { return {a.x + b.x, a.y + b.y}; }
  friend Point2 operator-(Point2 a, Point2 b) { return {a.x - b.x, a.y - b.y}; }
  friend Point2 operator*(double scale, Point2 a) { return {scale * a.x, scale * a.y}; }
};

inline double dot(Point2 a, Point2 b) { return a.x * b.x + a.y * b.y; }

/// Positive if `b` points to the left of `a`.
inline double cross(Point2 a, Point2 b) { return a.x * b.y - a.y * b.x; }

/// Not std::hypot, which guards against overflow at several times the cost.
inline double norm(Point2 a) { return std::sqrt(dot(a, a)); }

using Polyline = std::vector<Point2>;

}  // namespace trajudge
