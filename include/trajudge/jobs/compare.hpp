#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "trajudge/jobs/many_logs.hpp"
#include "trajudge/jobs/rank.hpp"
#include "trajudge/report/comparison.hpp"

namespace trajudge::jobs {

struct CompareJob {
  RankJob rank;  ///< The log, and the parameters as they are.
  /// The change: parameter files and then "key=value" items, laid over those parameters.
  std::pair<std::vector<std::filesystem::path>, std::vector<std::string>> other;
};

struct CompareOutcome {
  replay::Comparison comparison;
  std::vector<report::ParameterChange> parameters;
  std::optional<report::Section> report;  ///< If the job asked for one.
};

/// Before and after the change. Throws Error for a bad parameter.
std::pair<replay::Selector, replay::Selector> make_selectors(const CompareJob& job,
                                                             Warnings& warnings);

/// Throws Error for bad input.
CompareOutcome compare(const CompareJob& job, Progress progress, Warnings& warnings);

}  // namespace trajudge::jobs
