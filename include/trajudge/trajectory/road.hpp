#pragma once

#include <optional>
#include <vector>

#include "trajudge/geometry/box_tree.hpp"

namespace trajudge {

/// Where the vehicle may drive: the union of some areas, in the map frame.
class Road {
 public:
  struct Area {
    Polygon outline;
    std::optional<double> speed_limit;  ///< m/s

    friend bool operator==(const Area&, const Area&) = default;
  };

  /// Throws Error if there is no area, or one has under three vertices or one that is not finite.
  explicit Road(std::vector<Area> areas);

  const std::vector<Area>& areas() const { return areas_; }

  /// Of the areas, by their index.
  const BoxTree& tree() const { return tree_; }

  std::optional<double> lowest_speed_limit() const { return lowest_speed_limit_; }

  /// Where areas overlap, the highest of their limits.
  std::optional<double> speed_limit_at(Point2 point) const;

 private:
  std::vector<Area> areas_;
  BoxTree tree_;
  std::optional<double> lowest_speed_limit_;
};

/// The outline of a lane whose bounds both run in the driving direction.
Polygon lane_outline(const Polyline& left, const Polyline& right);

}  // namespace trajudge
