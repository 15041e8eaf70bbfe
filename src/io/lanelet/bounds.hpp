#pragma once

#include <span>

#include "trajudge/io/lanelet_map.hpp"

namespace trajudge::io {

/// Along the slope, in metres.
double bound_length(std::span<const MapPoint> bound);

/// The distance in the plane from `bound` to `point`: positive unless it lies to the right.
double signed_distance(std::span<const MapPoint> bound, Point2 point);

/// Reverses the bounds that are stored against the driving direction, by Lanelet2's rule.
void align_bounds(Lanelet& lanelet);

}  // namespace trajudge::io
