#pragma once

#include <chrono>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "trajudge/critics/episodes.hpp"
#include "trajudge/io/motion_log.hpp"
#include "trajudge/replay/critic_step.hpp"
#include "trajudge/report/page.hpp"

namespace trajudge::jobs {

struct OscillationJob {
  std::filesystem::path log;  ///< A bag, a table or JSON Lines.
  io::MotionLogOptions reading;
  std::vector<std::filesystem::path> parameter_files;  ///< Later ones win.
  std::vector<std::string> overrides;                  ///< Each is "key=value".
  bool report = false;
};

/// Each may be empty, and may stop the job by throwing.
struct OscillationObserver {
  std::function<void(double share)> progress;
  /// Is shown each command that has a pose. The job then refuses a log without such commands, and
  /// values that are not finite, which it otherwise leaves out.
  std::function<void(const replay::CriticStep&)> step;
};

struct OscillationOutcome {
  critics::OscillationFindings findings;
  io::MotionSources sources;
  Stamp first_stamp{};
  std::size_t steps = 0;     ///< The commands that the critic has judged,
  std::size_t rejected = 0;  ///< and those of them that it would have vetoed.
  std::chrono::nanoseconds compute_time{};
  std::optional<report::Section> report;  ///< If the job asked for one.
};

/// Runs the episode detector and the oscillation critic over a log. Throws Error for bad input.
OscillationOutcome find_oscillation(const OscillationJob& job, Warnings& warnings,
                                    const OscillationObserver& observer = {});

}  // namespace trajudge::jobs
