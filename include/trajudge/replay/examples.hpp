#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "trajudge/base/function_ref.hpp"
#include "trajudge/replay/selector.hpp"

namespace trajudge::replay {

/// Cycles in which the driver's path is known, reduced to what a fit of the weights needs.
///
/// Of each cycle they hold the contenders: the candidates that no other beats or equals on every
/// metric, since only those can win. A contender's cost under weights that sum to 1 is the weighted
/// sum of its `costs`, which include its safety and source terms.
template <template <class> class Column>
struct ExampleColumns {
  Column<std::uint64_t> ends;  ///< For each cycle, the number of contenders up to its last.
  Column<float> nearest;       ///< m: for each cycle, the least distance of any valid candidate
  Column<float> distances;     ///< m, from each contender to the driven path
  /// For each cycle, a run of its contenders for each metric; the nearest of them has zeros.
  Column<float> costs;
};

template <class Number>
using OwnedColumn = std::vector<Number>;
template <class Number>
using BorrowedColumn = std::span<const Number>;
using Examples = ExampleColumns<OwnedColumn>;
using ExamplesView = ExampleColumns<BorrowedColumn>;

inline ExamplesView view_of(const Examples& examples) {
  return {examples.ends, examples.nearest, examples.distances, examples.costs};
}

/// The examples of one log, and what became of its other cycles.
struct Collected {
  Examples examples;
  std::size_t cycles = 0;
  double seconds = 0;                       ///< Of driving.
  std::chrono::nanoseconds compute_time{};  ///< Without reading or sampling the cycles.
  std::size_t without_future = 0;
  std::optional<rank::QualitySkipped> quality_skipped;  ///< The last reason, if there was any.
};

/// Adds the cycles of one drive. Each is ranked once, with a history that follows the candidate
/// nearest to the driven path. Where a cycle has no such path, later ego poses give it.
/// `horizon` is how many seconds of it count. `on_cycle` may stop the work by throwing.
void collect_examples(CycleSource& drive, Selector& selector, double horizon, Collected& collected,
                      FunctionRef<void()> on_cycle);

/// A path from later poses must last this long to tell candidates apart, in seconds.
inline double least_future(double horizon) { return std::min(2.0, horizon / 2); }

}  // namespace trajudge::replay
