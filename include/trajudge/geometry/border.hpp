#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "trajudge/geometry/box_tree.hpp"

namespace trajudge {

/// The edge of an area that may have holes and separate parts.
class Border {
 public:
  /// Of nothing.
  Border() = default;

  /// The area is to the left of each segment.
  explicit Border(std::vector<Box2> segments) : segments_(std::move(segments)), tree_(segments_) {}

  std::span<const Box2> segments() const { return segments_; }
  const BoxTree& tree() const { return tree_; }

  /// The distance of `point` from the border: positive outside the area, and infinite if it is
  /// empty.
  double signed_distance(Point2 point) const;

  /// How far `box` reaches out of the area, measured at its corners and beside each vertex of the
  /// border that it covers. It is 0 if all of those are inside. Knowing that it is `at_most`
  /// so much saves time.
  double overhang(const Box2& box, std::optional<double> at_most = {}) const;

 private:
  /// Of a few points, which lie within `around`: the largest signed distance.
  double farthest_out(std::span<const Point2> points, const Box2& around,
                      std::optional<double> at_most = {}) const;

  std::vector<Box2> segments_;
  BoxTree tree_;
};

struct TracedBorders {
  Border edge;
  Border widened;  ///< Of all that is within the margin of the area.
};

/// The border of the union of `polygons`, with the gaps in it that are narrower than `sliver`
/// closed. It is right to 1 mm, and the time grows in step with the number of vertices.
TracedBorders trace_borders(std::vector<Polygon> polygons, double sliver, double margin);

}  // namespace trajudge
