#pragma once

#include <string>

#include "trajudge/io/json_writer.hpp"
#include "trajudge/replay/rank_summary.hpp"
#include "trajudge/replay/scenario_drive.hpp"
#include "trajudge/report/figures.hpp"

namespace trajudge::report {

/// A finished drive through a scenario.
struct ScenarioRun {
  const replay::Scenario& scenario;
  const std::string& problem;
  const replay::ScenarioOutcome& drive;
  const replay::RankSummary& summary;
};

std::string scenario_run_text(const ScenarioRun& run);
void write_scenario_run(io::JsonWriter& json, const ScenarioRun& run, bool with_timing);
Figures scenario_run_figures(const replay::ScenarioOutcome& drive,
                             const replay::RankSummary& summary);

}  // namespace trajudge::report
