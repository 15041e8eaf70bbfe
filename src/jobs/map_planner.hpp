#pragma once

#include <optional>

#include "trajudge/io/plan_queries.hpp"
#include "trajudge/jobs/plan.hpp"

namespace trajudge::jobs {

critics::DwbPlanner make_planner(const PlannerSetup& setup, Warnings& warnings);

/// Answers queries on one map, as Nav2's costmap and controller server would pass them on.
class MapPlanner {
 public:
  MapPlanner(critics::DwbPlanner dwb, const critics::Map& map);

  /// The cycle is valid until the next call, and for as long as `record` is.
  replay::PlannedCycle plan(const io::QueryRecord& record, Warnings& warnings);

  void reset() { dwb_.reset(); }
  void take_result(critics::PlanResult& kept) { dwb_.take_result(kept); }

  const critics::DwbPlanner& dwb() const { return dwb_; }
  const critics::WorldCostmap& world() const { return world_; }
  const replay::PlanSummary& summary() const { return summary_; }

 private:
  critics::DwbPlanner dwb_;
  critics::WorldCostmap world_;
  bool rolls_;
  critics::Costmap window_;
  critics::PlanQuery query_;
  std::optional<Pose2> goal_of_run_;
  replay::PlanSummary summary_;
};

}  // namespace trajudge::jobs
