#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "trajudge/rank/parameters.hpp"
#include "trajudge/rank/result.hpp"

namespace trajudge::rank {

/// A weight, and the value past which two candidates change places.
struct TippingWeight {
  std::string key;  ///< Such as "source.scale" or "evaluation.travel_distance.weight".
  double now = 0;
  double tips_at = 0;
};

/// Of the weights that alone can put `other` above `leader` in this cycle, the one that must change
/// by the smallest factor. Both candidates must be valid, and `parameters` those of `result`.
std::optional<TippingWeight> tipping_weight(const RankerResult& result,
                                            const RankerParameters& parameters, std::size_t leader,
                                            std::size_t other);

}  // namespace trajudge::rank
