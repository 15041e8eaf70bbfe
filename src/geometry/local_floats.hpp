// Searches discard in single precision what plainly cannot touch; the rest is settled in double.
#pragma once

#include <algorithm>

namespace trajudge {

/// Lengths, times and angles are held within this, so that their products stay finite.
inline constexpr double max_local_float = 1e12;

inline float to_local_float(double value) {
  return static_cast<float>(std::clamp(value, -max_local_float, max_local_float));
}

inline constexpr float least_margin = 1e-3F;  // m
inline constexpr float margin_per_metre = 2e-6F;

/// More than the rounding of a few operations on lengths of that size.
template <class Number>
Number rounding_margin(Number size) {
  return least_margin + margin_per_metre * size;
}

}  // namespace trajudge
