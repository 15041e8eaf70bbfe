#include "trajudge/replay/rank_replay.hpp"

#include "replay/rank_warnings.hpp"

namespace trajudge::replay {

RankSummary replay_ranking(CycleSource& source, rank::TrajectoryRankerWrapper& ranker,
                           Warnings& warnings, FunctionRef<bool(const RankedCycle&)> on_cycle) {
  using Clock = std::chrono::steady_clock;
  for (const std::string& message : ranker.warnings().messages()) warnings.add(message);

  RankSummary summary;
  WinnerTracker winners;
  RankWarnings warner(warnings);
  std::shared_ptr<const Centerline> route;
  Cycle cycle;
  while (source.next(cycle)) {
    const Clock::time_point start = Clock::now();
    if (cycle.centerline != route) {
      route = cycle.centerline;
      ranker.set_centerline(route ? *route : Centerline{});
    }
    const rank::RankerResult& result = ranker.rank(cycle.candidates, {.ego = cycle.ego});
    const Clock::duration compute_time = Clock::now() - start;

    const RankedCycle step{summary.cycles, cycle, result, winners.next(cycle.candidates, result),
                           compute_time};
    warner.check(step);
    summary.add(step);
    if (!on_cycle(step)) break;
  }
  return summary;
}

}  // namespace trajudge::replay
