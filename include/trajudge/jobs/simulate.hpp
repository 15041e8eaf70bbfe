#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "trajudge/jobs/rank.hpp"
#include "trajudge/replay/scenario_drive.hpp"

namespace trajudge::jobs {

struct SimulateJob {
  std::filesystem::path scenario;      ///< CommonRoad XML.
  std::optional<std::string> problem;  ///< The id of a planning problem; by default the first.
  std::optional<double> duration;      ///< As in replay::ScenarioOptions.
  std::optional<double> top_speed;
  RankerSetup ranker;                               ///< Laid over replay::driving_preset().
  std::optional<std::filesystem::path> log;         ///< For the cycles as JSON Lines.
  std::optional<std::filesystem::path> parameters;  ///< For the parameters in force.
  bool report = false;
};

struct SimulateOutcome {
  replay::Scenario scenario;
  std::string problem;  ///< Its id.
  replay::ScenarioOutcome drive;
  replay::RankSummary summary;
  std::optional<report::Section> report;  ///< If the job asked for one.
};

/// Throws Error for bad input, and then leaves no output file.
SimulateOutcome simulate(const SimulateJob& job, Warnings& warnings, RankObserver observer);

}  // namespace trajudge::jobs
