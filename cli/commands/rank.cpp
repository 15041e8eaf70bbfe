#include <memory>

#include "commands/commands.hpp"
#include "commands/many_logs.hpp"
#include "commands/rank_printer.hpp"
#include "trajudge/base/error.hpp"
#include "trajudge/jobs/survey.hpp"
#include "trajudge/report/rank_summary.hpp"

namespace trajudge::cli {
namespace {

using Paths = std::vector<std::filesystem::path>;

std::vector<std::string> figure_keys(bool compares) {
  return report::keys_of(compares ? report::comparison_figures({}) : report::rank_figures({}));
}

report::Figures run_comparison(Invocation& invocation, const jobs::CompareJob& job,
                               const Paths& logs) {
  if (logs.size() > 1) {
    return print_survey(invocation, "Comparison",
                        jobs::survey(job, logs, progress_of(invocation), invocation.warnings()));
  }
  auto [comparison, parameters, page] =
      jobs::compare(job, progress_of(invocation), invocation.warnings());
  invocation.write_report(std::move(page));
  invocation.print(invocation.flags().json
                       ? report::comparison_json(comparison, parameters, logs.front().string(),
                                                 invocation.flags().timing)
                       : report::comparison_text(comparison, parameters));
  invocation.print_timing(comparison.compute_time);
  return report::comparison_figures(comparison);
}

}  // namespace

Command rank_command() {
  const auto job = std::make_shared<jobs::RankJob>();
  const auto printer = std::make_shared<RankPrinter>();
  const auto logs = std::make_shared<Paths>();
  const auto other = std::make_shared<Paths>();
  Command command{
      .name = "rank",
      .purpose = "Say which candidate trajectory is best in each cycle of a log, and why",
      .examples = {"trajudge rank my_bag --map lanelet2_map.osm --set evaluation.enable=true",
                   "trajudge rank my_bag --params trajectory_ranker.param.yaml --cycle 40",
                   "trajudge rank cycles.jsonl --json --fail-above unsafe=0",
                   "trajudge rank bags/* --compare tuned.yaml --fail-above riskier=0"},
      .options =
          {
              {.names = "LOG",
               .target = logs.get(),
               .help =
                   "A ROS 2 bag (a folder, .mcap or .db3) or JSON Lines; several give one table",
               .file = FileUse::input,
               .required = true,
               .repeatable = true},
              {"--map", "FILE.osm", &job->reading.map,
               "A Lanelet2 map: the road, and the lanes of the route", FileUse::input},
              {"--route", "FILE.yaml", &job->reading.route,
               "A route to use instead of the log's own", FileUse::input},
              {"--validate", "", &job->validate_all,
               "Grade every candidate, even one that comes with a risk"},
              {"--compare", "OTHER.yaml", other.get(),
               "Show what laying this file over the parameters changes", FileUse::input},
              {"-o,--output", "FILE.mcap", &job->output,
               "Write the scores as ScoredCandidateTrajectories", FileUse::output},
          },
      .takes_topics = true};
  printer->add_options(command);
  for (const report::Figure& figure : report::comparison_figures({})) {
    if (figure.key != "cycles") command.figure_keys.push_back(figure.key);
  }

  command.run = [job, printer, logs, other](Invocation& invocation) {
    job->ranker = ranker_setup(invocation.flags());
    job->reading.topics = invocation.flags().topics;
    job->report = invocation.wants_report();
    job->log = logs->front();
    if (printer->selects_cycles() && (logs->size() > 1 || !other->empty())) {
      throw Error("--cycle and --changes are for one log, without --compare");
    }
    check_limit_keys(invocation.flags().limits, figure_keys(!other->empty()));
    if (!other->empty()) return run_comparison(invocation, {*job, {*other, {}}}, *logs);
    if (logs->size() > 1) {
      return print_survey(
          invocation, "Ranking",
          jobs::survey(*job, *logs, progress_of(invocation), invocation.warnings()));
    }
    jobs::RankOutcome outcome = jobs::rank_log(
        *job, invocation.warnings(), [&](const replay::RankedCycle& step, double progress) {
          return printer->print_cycle(invocation, step, progress);
        });
    report::Figures figures = printer->print_summary(invocation, outcome);
    invocation.write_report(std::move(outcome.report));
    return figures;
  };
  return command;
}

}  // namespace trajudge::cli
