#pragma once

#include <vector>

#include "trajudge/geometry/point.hpp"

namespace trajudge {

/// The middle of a route's lanes, in the map frame. A lane change starts a new piece.
struct Centerline {
  std::vector<Polyline> pieces;

  friend bool operator==(const Centerline&, const Centerline&) = default;
};

}  // namespace trajudge
