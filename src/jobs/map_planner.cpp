#include "jobs/map_planner.hpp"

#include "trajudge/io/nav2_parameters.hpp"

namespace trajudge::jobs {

critics::DwbPlanner make_planner(const PlannerSetup& setup, Warnings& warnings) {
  return {io::read_nav2_parameters(setup.parameter_files, setup.overrides, warnings).tree, warnings,
          setup.critics};
}

MapPlanner::MapPlanner(critics::DwbPlanner dwb, const critics::Map& map)
    : dwb_(std::move(dwb)),
      world_(map, dwb_.costmap_options()),
      rolls_(world_.options().rolling_window &&
             std::holds_alternative<critics::OccupancyGrid>(map)) {}

replay::PlannedCycle MapPlanner::plan(const io::QueryRecord& record, Warnings& warnings) {
  const auto start = std::chrono::steady_clock::now();
  if (!is_finite(record.pose)) throw Error("the pose is not finite");
  if (!record.stamp || record.new_plan || record.goal != goal_of_run_) dwb_.reset();
  goal_of_run_ = record.stamp ? std::optional(record.goal) : std::nullopt;
  if (rolls_) world_.cut_window(record.pose.position(), window_);
  const critics::Costmap& costmap = rolls_ ? window_ : world_.costs();
  query_ = {record.pose, record.velocity, record.plan, record.goal, record.stamp.value_or(Stamp{})};
  if (record.plan_is_global) {
    query_.plan = critics::plan_window(record.plan, record.pose.position(), costmap,
                                       dwb_.controller().window);
  }
  const critics::PlanResult& result = dwb_.plan(costmap, query_);
  const replay::PlannedCycle cycle{
      summary_.cycles, costmap, query_, dwb_, result, std::chrono::steady_clock::now() - start};
  summary_.add(cycle, warnings);
  return cycle;
}

}  // namespace trajudge::jobs
