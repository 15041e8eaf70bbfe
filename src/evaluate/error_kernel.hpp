#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "trajudge/evaluate/pose_error.hpp"

namespace trajudge::evaluate {

/// What the error poses E = (R, t) of a run of values are made of, one column each.
struct ErrorChunk {
  static constexpr std::size_t capacity = 256;
  using Column = std::array<double, capacity>;

  std::array<Column, 6> axes;  ///< As PoseErrors::axes.
  Column distance;             ///< The length of the first three axes.
  Column angle;                ///< θ
  Column half_sine;            ///< sin(θ/2)
};

/// Measures `count` values from number `first` on: poses if `pairs` is empty, or else stretches.
/// With `logarithm`, the translation is that of Log E.
void measure_errors(const MatchedPoses& poses, std::span<const IndexPair> pairs, std::size_t first,
                    std::size_t count, bool logarithm, ErrorChunk& chunk);

}  // namespace trajudge::evaluate
