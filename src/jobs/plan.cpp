#include "trajudge/jobs/plan.hpp"

#include "jobs/map_planner.hpp"
#include "trajudge/io/map.hpp"
#include "trajudge/report/pages/plan.hpp"

namespace trajudge::jobs {

PlanOutcome plan(const PlanJob& job, Warnings& warnings,
                 FunctionRef<void(const replay::PlannedCycle&, double progress)> observer) {
  critics::DwbPlanner dwb = make_planner(job.planner, warnings);
  MapPlanner planner(std::move(dwb), io::read_map(job.planner.map, warnings).map);
  const auto page = job.report ? std::make_unique<report::PlanPage>() : nullptr;
  io::read_plan_queries(job.queries, warnings, [&](const io::QueryRecord& record, double progress) {
    const replay::PlannedCycle cycle = planner.plan(record, warnings);
    if (page) page->add(cycle);
    observer(cycle, progress);
  });
  if (!page) return {planner.summary()};
  return {planner.summary(),
          page->finish(planner.summary(), planner.world(), job.queries.string())};
}

}  // namespace trajudge::jobs
