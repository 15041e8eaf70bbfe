#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "trajudge/base/function_ref.hpp"
#include "trajudge/base/warnings.hpp"
#include "trajudge/io/cycle_log.hpp"
#include "trajudge/rank/metric.hpp"
#include "trajudge/replay/rank_summary.hpp"
#include "trajudge/replay/selector.hpp"
#include "trajudge/report/page.hpp"
#include "trajudge/validate/check.hpp"

namespace trajudge::jobs {

struct RankerSetup {
  std::vector<std::filesystem::path> parameter_files;  ///< Later ones win.
  std::vector<std::string> overrides;                  ///< Each is "key=value".
  int threads = 1;                                     ///< 0 means one per core.
  rank::MetricRegistry metrics = rank::builtin_metrics();
  validate::CheckRegistry checks = validate::builtin_checks();
};

/// With the setup's parameters laid over `preset`. Throws Error for a bad one.
replay::Selector make_selector(const RankerSetup& setup, bool validate_all, Warnings& warnings,
                               ParameterTree preset = {});

struct RankJob {
  std::filesystem::path log;  ///< A bag or JSON Lines.
  io::CycleLogOptions reading;
  RankerSetup ranker;
  std::optional<std::filesystem::path> output;  ///< For an MCAP of the scored candidates.
  bool validate_all = false;  ///< Otherwise only candidates without a risk are validated.
  bool report = false;
};

/// The generated drive of replay::DemoDrive, with quality on unless an override turns it off.
struct DemoJob {
  RankerSetup ranker;
  std::optional<std::filesystem::path> log;  ///< For the drive as JSON Lines.
  bool report = false;
};

struct RankOutcome {
  replay::RankSummary summary;
  std::string topic;  ///< That of the candidates; empty unless the log is a bag.
  std::optional<report::Section> report;  ///< If the job asked for one.
};

/// Is shown each cycle, with the share of the work that is done. If it returns false, the job
/// ends there as if the log did.
using RankObserver = FunctionRef<bool(const replay::RankedCycle&, double progress)>;

/// They throw Error for bad input, and then leave no output file.
RankOutcome rank_log(const RankJob& job, Warnings& warnings, RankObserver observer);
RankOutcome rank_demo(const DemoJob& job, Warnings& warnings, RankObserver observer);

}  // namespace trajudge::jobs
