#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "trajudge/jobs/plan.hpp"
#include "trajudge/replay/drive.hpp"

namespace trajudge::jobs {

struct DriveJob {
  PlannerSetup planner;
  Pose2 start;
  Pose2 goal;
  replay::DriveOptions options;
  std::vector<std::string> sweeps;           ///< Each is "key=a,b,c". Every combination is driven.
  int threads = 1;                           ///< 0 means one per core.
  std::optional<std::filesystem::path> log;  ///< For the steps of the best drive, as JSON Lines.
  bool report = false;
  std::optional<critics::Map> map;  ///< In place of the planner's file.
};

struct DriveOutcome {
  /// The best first; one if nothing is swept. Only the best keeps its steps.
  std::vector<replay::Trial> trials;
  std::shared_ptr<const replay::Course> course;  ///< That of the best.
  std::optional<report::Section> report;         ///< If the job asked for one.
};

/// Tells `progress` the share of the work that is done, on the caller's thread.
DriveOutcome drive(const DriveJob& job, Warnings& warnings, FunctionRef<void(double)> progress);

}  // namespace trajudge::jobs
