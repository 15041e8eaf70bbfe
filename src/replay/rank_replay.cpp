#include "trajudge/replay/rank_replay.hpp"

#include "replay/rank_warnings.hpp"

namespace trajudge::replay {

RankSummary replay_ranking(CycleSource& source, Selector& selector, Warnings& warnings,
                           FunctionRef<bool(const RankedCycle&)> on_cycle) {
  using Clock = std::chrono::steady_clock;
  for (const std::string& message : selector.warnings().messages()) warnings.add(message);

  RankSummary summary;
  WinnerTracker winners;
  RankWarnings warner(warnings);
  Cycle cycle;
  while (source.next(cycle)) {
    const Clock::time_point start = Clock::now();
    const auto [validation, result] = selector.process(cycle);
    const Clock::duration compute_time = Clock::now() - start;

    const RankedCycle step{
        summary.cycles, cycle, result, validation, winners.next(cycle.candidates, result),
        compute_time};
    warner.check(step);
    summary.add(step);
    if (!on_cycle(step)) break;
  }
  return summary;
}

}  // namespace trajudge::replay
