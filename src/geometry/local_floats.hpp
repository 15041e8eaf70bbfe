// Searches discard in single precision what plainly cannot touch; the rest is settled in double.
#pragma once

#include <algorithm>
#include <cmath>

#include "trajudge/geometry/box_tree.hpp"

namespace trajudge {

/// Lengths, times and angles are held within this, so that their products stay finite.
inline constexpr double max_local_float = 1e12;

inline float to_local_float(double value) {
  return static_cast<float>(std::min(std::max(value, -max_local_float), max_local_float));
}

inline constexpr float least_margin = 1e-3F;  // m
inline constexpr float margin_per_metre = 2e-6F;

/// More than the rounding of a few operations on lengths of that size.
template <class Number>
Number rounding_margin(Number size) {
  return least_margin + margin_per_metre * size;
}

/// LocalBox::around(), for searches to inline.
inline LocalBox local_box_around(const Box2& box, Point2 origin) {
  const Point2 centre = box.centre - origin;
  const double margin =
      rounding_margin(std::abs(centre.x) + std::abs(centre.y) + box.half_length + box.half_width);
  return {to_local_float(centre.x),
          to_local_float(centre.y),
          static_cast<float>(box.axis.x),
          static_cast<float>(box.axis.y),
          to_local_float(box.half_length + margin),
          to_local_float(box.half_width + margin)};
}

}  // namespace trajudge
