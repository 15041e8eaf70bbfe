// The closed-loop jobs: a scenario from a file, and the demo.
#include "trajudge/jobs/simulate.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "trajudge/base/error.hpp"
#include "trajudge/io/commonroad.hpp"
#include "trajudge/io/jsonl_cycles.hpp"
#include "trajudge/io/ros_parameters.hpp"
#include "trajudge/jobs/outputs.hpp"
#include "trajudge/replay/demo_drive.hpp"
#include "trajudge/replay/rank_replay.hpp"
#include "trajudge/report/pages/rank.hpp"
#include "trajudge/report/pages/scenario.hpp"

namespace trajudge::jobs {
namespace {

namespace fs = std::filesystem;

replay::RankSummary run_loop(replay::ScenarioDrive& drive, replay::Selector& selector,
                             const std::optional<fs::path>& log,
                             std::optional<report::RankPage>& page, Warnings& warnings,
                             RankObserver observer) {
  std::optional<io::JsonlCycleWriter> writer;
  if (log) writer.emplace(*log);
  replay::RankSummary summary =
      replay::replay_ranking(drive, selector, warnings, [&](const replay::RankedCycle& step) {
        if (writer) writer->write(step.cycle);
        if (page) page->add(step);
        drive.follow(step.result.best_index);
        return observer(step, drive.progress());
      });
  if (writer) writer->commit();
  return summary;
}

std::size_t find_problem(const replay::Scenario& scenario, const std::string& id) {
  std::vector<std::string_view> ids;
  for (const replay::PlanningProblem& problem : scenario.problems) {
    if (problem.id == id) return ids.size();
    ids.push_back(problem.id);
  }
  throw Error(
      fmt::format("there is no planning problem {}; choose one of: {}", id, fmt::join(ids, ", ")));
}

replay::ScenarioDrive start_drive(const SimulateJob& job, const Vehicle& vehicle,
                                  SimulateOutcome& outcome) {
  try {
    const std::size_t problem = job.problem ? find_problem(outcome.scenario, *job.problem) : 0;
    replay::ScenarioDrive drive(outcome.scenario, {problem, job.duration, job.top_speed, vehicle});
    outcome.problem = outcome.scenario.problems[problem].id;
    return drive;
  } catch (const Error& error) {
    throw Error(fmt::format("{}: {}", job.scenario.string(), error.what()));
  }
}

}  // namespace

SimulateOutcome simulate(const SimulateJob& job, Warnings& warnings, RankObserver observer) {
  std::vector<fs::path> inputs = job.ranker.parameter_files;
  inputs.push_back(job.scenario);
  for (const auto& output : {job.log, job.parameters}) {
    if (output) refuse_to_replace_inputs(*output, inputs);
  }
  replay::Selector selector = make_selector(job.ranker, false, warnings, replay::driving_preset());
  SimulateOutcome outcome{io::read_commonroad(job.scenario, warnings)};
  replay::ScenarioDrive drive = start_drive(job, selector.parameters().vehicle, outcome);
  std::optional<io::OutputFile> parameters;
  if (job.parameters)
    parameters.emplace(*job.parameters)
        .write(io::format_parameter_file(selector.effective_parameters()));

  std::optional<report::RankPage> page;
  if (job.report) page.emplace(selector.parameters());
  outcome.summary = run_loop(drive, selector, job.log, page, warnings, observer);
  outcome.drive = drive.outcome();
  if (page) {
    outcome.report = report::scenario_section(
        *page, {outcome.scenario, outcome.problem, outcome.drive, outcome.summary});
  }
  if (!outcome.drive.has_route) {
    warnings.add(job.scenario.string() +
                 ": no lanes lead to the goal, so the vehicle follows its own");
  }
  if (parameters) parameters->commit();
  return outcome;
}

RankOutcome rank_demo(const DemoJob& job, Warnings& warnings, RankObserver observer) {
  if (job.log) refuse_to_replace_inputs(*job.log, job.ranker.parameter_files);
  replay::Selector selector =
      make_selector(job.ranker, false, warnings, {{"evaluation.enable", true}});
  replay::DemoDrive drive(selector.parameters().vehicle);
  std::optional<report::RankPage> page;
  if (job.report) page.emplace(selector.parameters());
  RankOutcome outcome{run_loop(drive, selector, job.log, page, warnings, observer)};
  if (page) outcome.report = page->finish(outcome.summary, "a generated drive");
  return outcome;
}

}  // namespace trajudge::jobs
