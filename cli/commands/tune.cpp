#include "trajudge/jobs/tune.hpp"

#include <memory>

#include "commands/commands.hpp"
#include "commands/many_logs.hpp"
#include "commands/rank_printer.hpp"

namespace trajudge::cli {

Command tune_command() {
  const auto job = std::make_shared<jobs::TuneJob>();
  const auto run = [job](Invocation& invocation) {
    job->ranker = ranker_setup(invocation.flags());
    job->reading.topics = invocation.flags().topics;
    const report::TuningRun result =
        jobs::tune(*job, progress_of(invocation), invocation.warnings()).run;
    for (const report::TuningLog& log : result.logs) {
      if (log.error) invocation.report_failure(*log.error);
    }
    if (invocation.wants_report()) invocation.write_report(report::tuning_section(result));
    invocation.print(invocation.flags().json
                         ? report::tuning_json(result, invocation.flags().timing)
                         : report::tuning_text(result));
    invocation.print_timing(result.compute_time);
    return report::tuning_figures(result.tuning);
  };
  return {.name = "tune",
          .purpose = "Fit the ranker's weights to what was really driven",
          .examples = {"trajudge tune bags/* --map lanelet2_map.osm -o tuned.yaml",
                       "trajudge tune scenarios/*.xml -o tuned.yaml --report tuning.html"},
          .options = {{.names = "LOG",
                       .target = &job->logs,
                       .help = "Logs with candidates; or odometry, or CommonRoad files",
                       .file = FileUse::input,
                       .required = true,
                       .repeatable = true},
                      {"-o,--output", "FILE.yaml", &job->output,
                       "Write the complete parameter file", FileUse::output},
                      {"--map", "FILE.osm", &job->reading.map,
                       "A Lanelet2 map; odometry without candidates needs one", FileUse::input},
                      {"--route", "FILE.yaml", &job->reading.route,
                       "A route to use instead of the logs' own", FileUse::input},
                      {"--validate", "", &job->validate_all,
                       "Grade every candidate, even one that comes with a risk"},
                      {"--horizon", "SECONDS", &job->horizon,
                       "How much of the driven path a candidate is compared with; 5"}},
          .takes_parameters = true,
          .takes_topics = true,
          .takes_plugins = true,
          .takes_report = true,
          .figure_keys = report::keys_of(report::tuning_figures({})),
          .run = run};
}

}  // namespace trajudge::cli
