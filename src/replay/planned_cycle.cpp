#include "trajudge/replay/planned_cycle.hpp"

#include <fmt/format.h>

namespace trajudge::replay {

void PlanSummary::add(const PlannedCycle& cycle, Warnings& warnings) {
  const critics::PlanResult& result = cycle.result;
  ++cycles;
  no_legal += result.best ? 0 : 1;
  rejected += result.candidates.size() - result.legal;
  ties += result.ties.size() > 1 ? 1 : 0;
  if (result.vetoed_choice && vetoed_choices++ == 0) {
    const critics::ScoredTwist& choice = result.candidates[*result.vetoed_choice];
    warnings.add(fmt::format(
        "cycle {}: Nav2 would take the twist ({:.3g}, {:.3g}, {:.3g}), which {} ({}); it is vetoed "
        "here, but the robot would drive it",
        cycle.index, choice.twist.vx, choice.twist.vy, choice.twist.wz,
        critics::meaning_of(choice.rejection->reason), choice.rejection->reason));
  }
  for (const critics::CriticInCycle& critic : result.critics) {
    if (critic.prepared || !result.best) continue;
    warnings.add(fmt::format(
        "{} could not prepare, so its scores say nothing; check that the plan is on the costmap",
        critic.name));
  }
}

}  // namespace trajudge::replay
