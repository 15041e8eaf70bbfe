#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "trajudge/geometry/box_tree.hpp"

namespace trajudge {

/// The edge of an area that may have holes and separate parts.
class Border {
 public:
  /// Of nothing.
  Border() = default;

  /// Of the union of `polygons`, with the gaps in it that are narrower than `sliver` closed.
  /// It is right to 1 mm.
  Border(std::span<const Polygon* const> polygons, double sliver);

  /// Of all that is within `margin` of the area.
  Border widened(double margin) const;

  /// The area is to the left of each.
  std::span<const Box2> segments() const { return segments_; }
  const BoxTree& tree() const { return tree_; }

  /// The distance of `point` from the border: positive outside the area, and infinite if it is
  /// empty.
  double signed_distance(Point2 point) const;

  /// How far `box` reaches out of the area, measured at its corners and beside each vertex of the
  /// border that it covers. It is 0 if all of those are inside.
  double overhang(const Box2& box) const;

 private:
  /// Of a few points, which lie within `around`: the largest signed distance.
  double farthest_out(std::span<const Point2> points, const Box2& around) const;
  void index();

  std::vector<Polygon> rings_;
  std::vector<Box2> segments_;
  BoxTree tree_;
};

}  // namespace trajudge
