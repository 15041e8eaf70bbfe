#include "trajudge/jobs/plan.hpp"

#include "trajudge/io/map.hpp"
#include "trajudge/io/nav2_parameters.hpp"
#include "trajudge/io/plan_queries.hpp"
#include "trajudge/report/pages/plan.hpp"

namespace trajudge::jobs {

PlanOutcome plan(const PlanJob& job, Warnings& warnings,
                 FunctionRef<void(const replay::PlannedCycle&, double progress)> observer) {
  const PlannerSetup& setup = job.planner;
  critics::DwbPlanner planner(
      io::read_nav2_parameters(setup.parameter_files, setup.overrides, warnings).tree, warnings,
      setup.critics);
  const critics::Map map = io::read_map(setup.map, warnings).map;
  const critics::WorldCostmap world(map, planner.costmap_options());
  const bool rolls =
      world.options().rolling_window && std::holds_alternative<critics::OccupancyGrid>(map);

  replay::PlanSummary summary;
  const auto page = job.report ? std::make_unique<report::PlanPage>() : nullptr;
  critics::Costmap window;
  const critics::Costmap& costmap = rolls ? window : world.costs();
  std::optional<Pose2> goal_of_run;
  io::read_plan_queries(job.queries, warnings, [&](const io::QueryRecord& record, double progress) {
    const auto start = std::chrono::steady_clock::now();
    if (!record.stamp || record.new_plan || record.goal != goal_of_run) planner.reset();
    goal_of_run = record.stamp ? std::optional(record.goal) : std::nullopt;
    if (rolls) world.cut_window(record.pose.position(), window);
    critics::PlanQuery query{record.pose, record.velocity, record.plan, record.goal,
                             record.stamp.value_or(Stamp{})};
    if (record.plan_is_global) {
      query.plan = critics::plan_window(record.plan, record.pose.position(), costmap,
                                        planner.controller().window);
    }
    const critics::PlanResult& result = planner.plan(costmap, query);
    const replay::PlannedCycle cycle{
        summary.cycles, costmap, query, planner, result, std::chrono::steady_clock::now() - start};
    summary.add(cycle, warnings);
    if (page) page->add(cycle);
    observer(cycle, progress);
  });
  if (!page) return {summary};
  return {summary, page->finish(summary, world, job.queries.string())};
}

}  // namespace trajudge::jobs
