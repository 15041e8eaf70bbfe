#include "trajudge/jobs/plan.hpp"

#include <fmt/format.h>

#include <memory>

#include "commands/commands.hpp"
#include "trajudge/base/error.hpp"
#include "trajudge/io/plugins.hpp"
#include "trajudge/report/plan.hpp"
#include "trajudge/report/text.hpp"

namespace trajudge::cli {
namespace {

/// Explains a single query in full, and gives a line for each of several.
class PlanPrinter {
 public:
  std::optional<std::size_t> only_cycle;
  bool candidates = false;
  bool poses = false;

  void print_cycle(Invocation& invocation, const replay::PlannedCycle& cycle) {
    if (only_cycle && cycle.index != only_cycle) return;
    compute_time_ += cycle.compute_time;
    if (invocation.flags().json) {
      json_.clear();
      report::write_plan_record(json_, cycle, poses, invocation.flags().timing);
      invocation.print(json_.text());
    } else if (only_cycle || candidates) {
      if (cycle.index > 0 && !only_cycle) invocation.print("\n");
      invocation.print(report::plan_text(cycle));
      if (candidates) invocation.print(report::candidates_text(cycle));
    } else if (cycle.index == 0) {
      first_in_full_ = report::plan_text(cycle);
      first_line_ = report::plan_line(cycle);
    } else {
      invocation.print((cycle.index == 1 ? first_line_ : "") + report::plan_line(cycle));
    }
  }

  void print_end(Invocation& invocation, const replay::PlanSummary& summary) const {
    if (only_cycle >= summary.cycles) {
      throw Error(fmt::format("--cycle {}: there is {}; choose from 0 to {}", *only_cycle,
                              report::counted(summary.cycles, "cycle"), summary.cycles - 1));
    }
    if (invocation.flags().json) return;
    if (!first_in_full_.empty()) {
      invocation.print(summary.cycles == 1 ? first_in_full_ : report::plan_summary_text(summary));
    }
    invocation.print_timing(compute_time_);
  }

 private:
  io::JsonWriter json_;
  std::string first_in_full_;
  std::string first_line_;
  std::chrono::duration<double, std::milli> compute_time_{};
};

}  // namespace

Command plan_command() {
  const auto job = std::make_shared<jobs::PlanJob>();
  const auto printer = std::make_shared<PlanPrinter>();
  Command command{
      .name = "plan",
      .purpose = "Say which command Nav2's DWB planner takes in a situation, and why",
      .examples = {"trajudge plan query.json --map map.yaml --params nav2_params.yaml",
                   "trajudge plan query.json --map map.yaml --set PathAlign.scale=8 --candidates",
                   "trajudge plan queries.jsonl --map map.yaml --json --fail-above no_legal=0"},
      .options = {{"QUERY", "", &job->queries,
                   "JSON with pose, velocity, plan and goal; one object, or one a line",
                   FileUse::input, true},
                  {"--map", "MAP.yaml", &job->planner.map, "A ROS map, or a costmap",
                   FileUse::input, true},
                  {"--cycle", "N", &printer->only_cycle,
                   "Print only cycle N, in full; the first is 0"},
                  {"--candidates", "", &printer->candidates, "List every candidate in the table"},
                  {"--poses", "", &printer->poses,
                   "Add the local plan and all candidates' poses to the JSON"}},
      .takes_parameters = true,
      .takes_plugins = true,
      .takes_report = true,
      .figure_keys = report::keys_of(report::plan_figures({}))};

  command.run = [job, printer](Invocation& invocation) {
    job->planner.parameter_files = invocation.flags().parameter_files;
    job->planner.overrides = invocation.flags().overrides;
    job->planner.critics = io::load_plugins(invocation.flags().plugins).critics;
    job->report = invocation.wants_report();
    auto [summary, section] = jobs::plan(*job, invocation.warnings(),
                                         [&](const replay::PlannedCycle& cycle, double progress) {
                                           invocation.progress(progress);
                                           printer->print_cycle(invocation, cycle);
                                         });
    printer->print_end(invocation, summary);
    invocation.write_report(std::move(section));
    return report::plan_figures(summary);
  };
  return command;
}

}  // namespace trajudge::cli
