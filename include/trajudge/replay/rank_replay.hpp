#pragma once

#include "trajudge/base/function_ref.hpp"
#include "trajudge/base/warnings.hpp"
#include "trajudge/replay/rank_summary.hpp"
#include "trajudge/replay/ranked_cycle.hpp"
#include "trajudge/replay/selector.hpp"

namespace trajudge::replay {

/// Validates and ranks the cycles of `source` in order. `on_cycle` is called before the next one is
/// fetched, so a source may follow the winner; it ends the replay by returning false.
RankSummary replay_ranking(CycleSource& source, Selector& selector, Warnings& warnings,
                           FunctionRef<bool(const RankedCycle&)> on_cycle);

}  // namespace trajudge::replay
