#pragma once

#include <chrono>
#include <cstddef>
#include <optional>

#include "trajudge/rank/result.hpp"
#include "trajudge/replay/cycle.hpp"
#include "trajudge/replay/winner_change.hpp"
#include "trajudge/validate/result.hpp"

namespace trajudge::replay {

/// One step of a replay. Its references hold until the next step.
struct RankedCycle {
  std::size_t index = 0;  ///< From 0.
  const Cycle& cycle;
  const rank::RankerResult& result;
  const validate::ValidatorResult& validation;
  std::optional<WinnerChange> change;
  std::chrono::nanoseconds compute_time{};  ///< From the cycle in memory to its result.
};

}  // namespace trajudge::replay
