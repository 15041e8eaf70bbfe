// Ranking whole logs. Their cycles come back as the command's JSON records.
#include "ranking_jobs.hpp"

#include "extensions.hpp"
#include "report.hpp"
#include "trajudge/jobs/simulate.hpp"
#include "trajudge/report/rank_json.hpp"
#include "trajudge/report/rank_summary.hpp"
#include "trajudge/report/scenario_run.hpp"

namespace trajudge::python {
namespace {

/// The fields of trajudge.RankedLog.
nb::tuple run(const nb::dict& options, const Report& page,
              FunctionRef<jobs::RankOutcome(Warnings&, jobs::RankObserver)> job) {
  const bool keep_records = option<bool>(options, "records");
  io::JsonWriter records;
  jobs::RankOutcome outcome;
  without_gil([&](Call& call) {
    outcome = job(call.warnings, [&](const replay::RankedCycle& step, double /*progress*/) {
      call.poll();
      if (keep_records) report::write_rank_record(records, step, false);
      return true;
    });
    page.write(std::move(outcome.report), call.warnings);
  });
  return nb::make_tuple(to_dict(report::rank_figures(outcome.summary)),
                        to_text(report::rank_summary_text(outcome.summary, outcome.topic)),
                        to_bytes(records.text()));
}

nb::tuple rank_log(const nb::kwargs& options) {
  jobs::RankJob job = rank_job(options);
  const Report page(options);
  job.report = page.wanted();
  return run(options, page, [&](Warnings& warnings, jobs::RankObserver observer) {
    return jobs::rank_log(job, warnings, observer);
  });
}

nb::tuple rank_demo(const nb::kwargs& options) {
  jobs::DemoJob job{.ranker = ranker_setup(options)};
  read_option(options, "log", job.log);
  const Report page(options);
  job.report = page.wanted();
  return run(options, page, [&](Warnings& warnings, jobs::RankObserver observer) {
    return jobs::rank_demo(job, warnings, observer);
  });
}

/// The fields of trajudge.Simulation.
nb::tuple simulate(const nb::kwargs& options) {
  jobs::SimulateJob job{.ranker = ranker_setup(options)};
  read_option(options, "scenario", job.scenario);
  read_option(options, "problem", job.problem);
  read_option(options, "duration", job.duration);
  read_option(options, "top_speed", job.top_speed);
  read_option(options, "log", job.log);
  const Report page(options);
  job.report = page.wanted();
  jobs::SimulateOutcome outcome;
  without_gil([&](Call& call) {
    outcome = jobs::simulate(job, call.warnings, [&](const replay::RankedCycle&, double) {
      call.poll();
      return true;
    });
    page.write(std::move(outcome.report), call.warnings);
  });
  const report::ScenarioRun drive{outcome.scenario, outcome.problem, outcome.drive,
                                  outcome.summary};
  io::JsonWriter record;
  report::write_scenario_run(record, drive, false);
  std::vector<std::array<double, 4>> path;
  path.reserve(outcome.drive.path.size());
  for (const EgoState& ego : outcome.drive.path) path.push_back({ego.x, ego.y, ego.yaw, ego.v});
  return nb::make_tuple(rows_to_numpy(std::move(path)), to_bytes(record.text()),
                        to_text(report::scenario_run_text(drive)));
}

}  // namespace

jobs::RankerSetup ranker_setup(const nb::dict& options) {
  auto [files, overrides] = option<Parameters>(options, "parameters");
  return {std::move(files), std::move(overrides), option<int>(options, "threads"),
          metric_registry(option<nb::dict>(options, "metrics")),
          check_registry(option<nb::dict>(options, "checks"))};
}

jobs::RankJob rank_job(const nb::dict& options) {
  jobs::RankJob job{.ranker = ranker_setup(options)};
  read_option(options, "log", job.log);
  read_option(options, "map", job.reading.map);
  read_option(options, "route", job.reading.route);
  read_option(options, "topics", job.reading.topics);
  read_option(options, "output", job.output);
  read_option(options, "validate", job.validate_all);
  return job;
}

void bind_ranking_jobs(nb::module_& module) {
  module.def("rank_log", rank_log);
  module.def("rank_demo", rank_demo);
  module.def("simulate", simulate);
}

}  // namespace trajudge::python
