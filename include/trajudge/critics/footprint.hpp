#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "trajudge/geometry/shape.hpp"

namespace trajudge::critics {

/// The robot's outline in its own frame.
class Footprint {
 public:
  /// Moves each coordinate of the three or more `vertices` outward by `padding`, as Nav2 does.
  explicit Footprint(std::vector<Point2> vertices, double padding = 0);

  /// Nav2's stand-in for a circle: a regular polygon of 16 sides.
  static Footprint circle(double radius, double padding = 0);

  /// From text such as "[[0.3, 0.2], [0.3, -0.2], [-0.3, 0]]". Empty if it is anything else.
  static std::optional<Footprint> parse(std::string_view text, double padding = 0);

  const std::vector<Point2>& vertices() const { return vertices_; }

  /// The least and the greatest distance from the robot's centre to the outline.
  double inscribed_radius() const { return distance_to_outline({}); }
  double circumradius() const { return circumradius_; }

  bool contains(Point2 point) const { return trajudge::contains(vertices_, point); }
  double distance_to_outline(Point2 point) const;

  friend bool operator==(const Footprint&, const Footprint&) = default;

 private:
  std::vector<Point2> vertices_;
  double circumradius_ = 0;
};

}  // namespace trajudge::critics
