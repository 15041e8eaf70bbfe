#pragma once

#include <chrono>
#include <cstddef>

#include "trajudge/critics/planner.hpp"

namespace trajudge::replay {

/// All that there is to show of one planning cycle. It is valid only during the call that gets it.
struct PlannedCycle {
  std::size_t index = 0;
  const critics::Costmap& costmap;
  const critics::PlanQuery& query;
  const critics::DwbPlanner& planner;  ///< For the footprint and the candidates' poses.
  const critics::PlanResult& result;
  std::chrono::nanoseconds compute_time{};
};

struct PlanSummary {
  std::size_t cycles = 0;
  std::size_t no_legal = 0;
  std::size_t rejected = 0;        ///< Candidates, in all cycles.
  std::size_t ties = 0;            ///< Cycles whose best total was shared.
  std::size_t vetoed_choices = 0;  ///< Cycles in which an extra veto removed Nav2's choice.

  /// Counts `cycle`, and warns at the first in which Nav2 would collide or a critic is unprepared.
  void add(const PlannedCycle& cycle, Warnings& warnings);
};

}  // namespace trajudge::replay
