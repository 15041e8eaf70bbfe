#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "trajudge/trajectory/poses.hpp"

namespace trajudge::evaluate {

/// The first and the last pose of a stretch of a series.
struct IndexPair {
  std::uint32_t from = 0;
  std::uint32_t to = 0;

  static IndexPair of(std::size_t from, std::size_t to) {
    return {static_cast<std::uint32_t>(from), static_cast<std::uint32_t>(to)};
  }
  friend bool operator==(const IndexPair&, const IndexPair&) = default;
};

/// More pairs than this are refused.
inline constexpr std::size_t max_pairs = 50'000'000;

enum class DeltaUnit : std::uint8_t { frames, metres, degrees, radians, seconds };

struct PairOptions {
  double delta = 1;
  DeltaUnit unit = DeltaUnit::frames;
  bool all_pairs = false;  ///< Start a stretch at every pose, not only where the last one ended.
  double tolerance = 0.1;  ///< For all_pairs, as a share of delta.
  bool from_reference = false;  ///< Measure delta on the reference, not on the estimate.
};

/// The stretches of length delta, by their start and then their end. There may be none.
std::vector<IndexPair> select_pairs(const PoseSeries& poses, const PairOptions& options);

}  // namespace trajudge::evaluate
