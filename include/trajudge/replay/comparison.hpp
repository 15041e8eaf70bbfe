#pragma once

#include <chrono>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "trajudge/base/function_ref.hpp"
#include "trajudge/replay/selector.hpp"

namespace trajudge::replay {

/// Means over a plan, in units that no parameter changes.
struct Ride {
  double speed = 0;                 ///< m/s
  double lateral_acceleration = 0;  ///< m/s², unsigned
  double jerk = 0;                  ///< m/s³, unsigned and along the path
};

/// A cycle's winner under one set of parameters.
struct Choice {
  std::size_t index = 0;
  std::string id;
  /// Always as the first set grades it, so that looser limits cannot hide a riskier choice.
  RiskLevel risk = RiskLevel::safe;
  Ride ride;
};

struct ComparedCycle {
  std::size_t index = 0;
  Stamp stamp{};
  Choice before;
  Choice after;
  std::string reason;  ///< The term or metric by which the new winner leads the old one.

  bool changed() const { return before.index != after.index; }
};

/// What a change of parameters does to a log. Its size is bounded, however long the log.
struct Comparison {
  static constexpr std::size_t max_listed = 1000;

  /// The winners under one set of parameters.
  struct Side {
    std::size_t switches = 0;  ///< Changes of the winner's id from one cycle to the next.
    std::size_t unsafe = 0;
    Ride ride;  ///< The mean over the cycles.
  };

  std::size_t cycles = 0;
  std::size_t decided = 0;  ///< Cycles with a winner.
  double seconds = 0;
  std::size_t changed = 0;
  std::size_t riskier = 0;
  std::size_t safer = 0;
  std::size_t quality_skipped = 0;  ///< Cycles in which quality was on, but lacked an input.
  std::chrono::nanoseconds compute_time{};  ///< Of both rankings.
  Side before;
  Side after;
  std::vector<ComparedCycle> changes;  ///< The first `max_listed`, and as many riskier ones.
};

/// Ranks each cycle twice, each selector with its own history. `on_cycle` is shown those that have
/// a winner, and may stop the work by throwing.
Comparison compare_selectors(CycleSource& source, Selector& before, Selector& after,
                             FunctionRef<void(const ComparedCycle&)> on_cycle);

}  // namespace trajudge::replay
