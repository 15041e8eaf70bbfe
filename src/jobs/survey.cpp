#include "trajudge/jobs/survey.hpp"

#include "trajudge/base/error.hpp"
#include "trajudge/io/oscillation_parameters.hpp"
#include "trajudge/io/shared_map.hpp"
#include "trajudge/report/oscillation.hpp"
#include "trajudge/report/rank_summary.hpp"

namespace trajudge::jobs {
namespace {

namespace fs = std::filesystem;

/// `warnings` holds those of the parameters already, which are not repeated for each log.
Survey survey_with(Logs logs, int threads, Progress progress, Warnings& warnings,
                   FunctionRef<report::LogRow(const fs::path&, Progress, Warnings&)> row_of) {
  const Warnings common = warnings;
  Survey rows(logs.size());
  const auto task = [&](std::size_t i, Progress tell, Warnings& named) {
    Warnings notes = common;
    rows[i] = row_of(logs[i], tell, notes);
    for (const std::string& note : std::span(notes.messages()).subspan(common.messages().size())) {
      named.add(naming(logs[i], note));
    }
  };
  const Failures failures = for_each_log(logs.size(), threads, progress, warnings, task);
  for (std::size_t i = 0; i < logs.size(); ++i) {
    rows[i].log = logs[i].string();
    if (failures[i]) rows[i].error = naming(logs[i], *failures[i]);
  }
  return rows;
}

RankJob with_map(RankJob job, Warnings& warnings) {
  job.reading.loaded_map = io::map_of(job.reading, warnings);
  return job;
}

RankJob for_log(RankJob job, const fs::path& log) {
  job.log = log;
  job.ranker.threads = 1;
  job.report = false;
  return job;
}

}  // namespace

Survey survey(const RankJob& job, Logs logs, Progress progress, Warnings& warnings) {
  if (job.output) throw Error("--output holds the scores of one log; give only one");
  make_selector(job.ranker, job.validate_all, warnings);
  const RankJob common = with_map(job, warnings);
  const auto row_of = [&](const fs::path& log, Progress tell, Warnings& notes) {
    const auto observer = [&](const replay::RankedCycle&, double share) {
      tell(share);
      return true;
    };
    const replay::RankSummary summary = rank_log(for_log(common, log), notes, observer).summary;
    report::Figures figures = report::rank_figures(summary);
    figures.insert(figures.begin(), {"seconds", summary.elapsed});
    return report::LogRow{.figures = figures, .compute_time = summary.compute_time};
  };
  return survey_with(logs, job.ranker.threads, progress, warnings, row_of);
}

Survey survey(const CompareJob& job, Logs logs, Progress progress, Warnings& warnings) {
  make_selectors(job, warnings);
  const RankJob common = with_map(job.rank, warnings);
  const auto row_of = [&](const fs::path& log, Progress tell, Warnings& notes) {
    const CompareOutcome outcome = compare({for_log(common, log), job.other}, tell, notes);
    return report::LogRow{.figures = report::comparison_figures(outcome.comparison),
                          .compute_time = outcome.comparison.compute_time};
  };
  return survey_with(logs, job.rank.ranker.threads, progress, warnings, row_of);
}

Survey survey(const OscillationJob& job, Logs logs, int threads, Progress progress,
              Warnings& warnings) {
  io::read_oscillation_parameters(job.parameter_files, job.overrides, warnings);
  const auto row_of = [&](const fs::path& log, Progress tell, Warnings& notes) {
    OscillationJob one = job;
    one.log = log;
    one.report = false;
    const OscillationOutcome outcome = find_oscillation(one, notes, {tell});
    report::Figures figures = report::oscillation_figures(outcome.findings, outcome.rejected);
    figures.insert(figures.begin(), {"seconds", outcome.findings.duration});
    return report::LogRow{.figures = figures, .compute_time = outcome.compute_time};
  };
  return survey_with(logs, threads, progress, warnings, row_of);
}

}  // namespace trajudge::jobs
