#include <memory>

#include "commands/commands.hpp"
#include "commands/rank_printer.hpp"

namespace trajudge::cli {

Command rank_command() {
  const auto job = std::make_shared<jobs::RankJob>();
  const auto printer = std::make_shared<RankPrinter>();
  Command command{
      .name = "rank",
      .purpose = "Say which candidate trajectory is best in each cycle of a log, and why",
      .examples = {"trajudge rank my_bag --map lanelet2_map.osm --set evaluation.enable=true",
                   "trajudge rank my_bag --params trajectory_ranker.param.yaml --cycle 40",
                   "trajudge rank cycles.jsonl --json --fail-above unsafe=0"},
      .options =
          {
              {.names = "LOG",
               .target = &job->log,
               .help = "A ROS 2 bag (a folder, .mcap or .db3) or JSON Lines",
               .file = FileUse::input,
               .required = true},
              {"--map", "FILE.osm", &job->reading.map,
               "A Lanelet2 map: the road, and the lanes of the route", FileUse::input},
              {"--route", "FILE.yaml", &job->reading.route,
               "A route to use instead of the log's own", FileUse::input},
              {"--validate", "", &job->validate_all,
               "Grade every candidate, even one that comes with a risk"},
              {"-o,--output", "FILE.mcap", &job->output,
               "Write the scores as ScoredCandidateTrajectories", FileUse::output},
          },
      .takes_topics = true};
  printer->add_options(command);

  command.run = [job, printer](Invocation& invocation) {
    job->ranker = ranker_setup(invocation.flags());
    job->reading.topics = invocation.flags().topics;
    job->report = invocation.wants_report();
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
