#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "trajudge/jobs/many_logs.hpp"
#include "trajudge/jobs/rank.hpp"
#include "trajudge/report/tuning.hpp"

namespace trajudge::jobs {

struct TuneJob {
  /// With candidates; or else odometry, for which `reading` has the map, or CommonRoad files.
  std::vector<std::filesystem::path> logs;
  io::CycleLogOptions reading;
  RankerSetup ranker;  ///< Where candidates are sampled, it is laid over replay::driving_preset().
  bool validate_all = false;
  double horizon = 5;                           ///< s of the driven path that count
  std::optional<std::filesystem::path> output;  ///< For the parameter file.
};

struct TuneOutcome {
  report::TuningRun run;
  ParameterTree parameters;  ///< All of them, with the fitted weights if those are better.
};

/// A bad log is left out, with its error in the outcome. Throws Error for a bad parameter, or if no
/// log is left.
TuneOutcome tune(const TuneJob& job, Progress progress, Warnings& warnings);

// The steps of tune(), for logs that are read on other machines.

/// Throws Error for a bad parameter, or an output that cannot be written or would replace an input.
void check(const TuneJob& job, Warnings& warnings);

struct LogExamples {
  report::TuningLog log;
  replay::Examples examples;
  std::chrono::nanoseconds compute_time{};
};

/// Throws Error if the log is bad or gives no example.
LogExamples read_examples(const TuneJob& job, const std::filesystem::path& log, Progress progress,
                          Warnings& warnings);

/// Fits the weights and writes the output. A query's log is an index into `logs`.
TuneOutcome fit(const TuneJob& job, std::vector<report::TuningLog> logs, replay::Ask ask);

}  // namespace trajudge::jobs
