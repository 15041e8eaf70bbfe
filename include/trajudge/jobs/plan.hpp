#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "trajudge/base/function_ref.hpp"
#include "trajudge/replay/planned_cycle.hpp"
#include "trajudge/report/page.hpp"

namespace trajudge::jobs {

struct PlannerSetup {
  std::filesystem::path map;                           ///< A map's YAML file.
  std::vector<std::filesystem::path> parameter_files;  ///< With none, Nav2's stock settings hold.
  std::vector<std::string> overrides;                  ///< Each is "key=value".
  critics::CriticRegistry critics = critics::builtin_critics();
};

struct PlanJob {
  std::filesystem::path queries;  ///< JSON or JSON Lines.
  PlannerSetup planner;
  bool report = false;
};

struct PlanOutcome {
  replay::PlanSummary summary;
  std::optional<report::Section> report;  ///< If the job asked for one.
};

/// Plans one cycle for each query, and shows it to `observer` with the share of the work done.
PlanOutcome plan(const PlanJob& job, Warnings& warnings,
                 FunctionRef<void(const replay::PlannedCycle&, double progress)> observer);

}  // namespace trajudge::jobs
