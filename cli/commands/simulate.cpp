#include "trajudge/jobs/simulate.hpp"

#include <memory>

#include "commands/commands.hpp"
#include "commands/rank_printer.hpp"
#include "trajudge/report/scenario_run.hpp"

namespace trajudge::cli {
namespace {

report::Figures run_simulation(const jobs::SimulateJob& job, RankPrinter& printer,
                               Invocation& invocation) {
  jobs::SimulateOutcome outcome = jobs::simulate(
      job, invocation.warnings(), [&](const replay::RankedCycle& step, double progress) {
        invocation.progress(progress);
        return !printer.selects_cycles() || printer.print_cycle(invocation, step, progress);
      });
  const report::ScenarioRun run{outcome.scenario, outcome.problem, outcome.drive, outcome.summary};
  if (printer.selects_cycles()) {
    printer.check_choice(outcome.summary);
  } else if (invocation.flags().json) {
    io::JsonWriter json;
    report::write_scenario_run(json, run, invocation.flags().timing);
    invocation.print(json.text());
  } else {
    invocation.print(report::scenario_run_text(run));
    invocation.print_timing(outcome.summary.compute_time);
  }
  invocation.write_report(std::move(outcome.report));
  return report::scenario_run_figures(outcome.drive, outcome.summary);
}

}  // namespace

Command simulate_command() {
  const auto job = std::make_shared<jobs::SimulateJob>();
  const auto printer = std::make_shared<RankPrinter>();
  Command command{
      .name = "simulate",
      .purpose = "Drive through a CommonRoad scenario by sampling, validating and ranking",
      .examples = {"trajudge simulate USA_US101-4_1_T-1.xml --fail-above collisions_at_fault=0",
                   "trajudge simulate scenario.xml --log run.jsonl --save-params run.yaml"},
      .options = {
          {.names = "SCENARIO",
           .target = &job->scenario,
           .help = "A CommonRoad XML file, version 2018b or 2020a",
           .file = FileUse::input,
           .required = true},
          {"--problem", "ID", &job->problem, "The planning problem; by default the first"},
          {"--duration", "SECONDS", &job->duration,
           "How long to drive; by default until the traffic ends"},
          {"--top-speed", "M/S", &job->top_speed,
           "By default the lanes' limit, or the pace of the traffic"},
          {"--log", "FILE.jsonl", &job->log, "Write the run as input for 'trajudge rank'",
           FileUse::output},
          {"--save-params", "FILE.yaml", &job->parameters,
           "Write the parameters in force: the preset with your changes", FileUse::output},
      }};
  printer->add_options(command);
  command.figure_keys = report::keys_of(report::scenario_run_figures({}, {}));
  command.run = [job, printer](Invocation& invocation) {
    job->ranker = ranker_setup(invocation.flags());
    job->report = invocation.wants_report();
    return run_simulation(*job, *printer, invocation);
  };
  return command;
}

}  // namespace trajudge::cli
