#pragma once

#include <chrono>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "trajudge/replay/tuning.hpp"
#include "trajudge/report/figures.hpp"
#include "trajudge/report/page.hpp"

namespace trajudge::report {

/// What one log gave to a tuning.
struct TuningLog {
  std::string name;
  std::size_t examples = 0;
  double seconds = 0;                ///< Of driving.
  bool sampled = false;              ///< It had no candidates of its own.
  std::optional<std::string> error;  ///< If set, it was left out.
};

struct TuningRun {
  std::vector<TuningLog> logs;
  replay::Tuning tuning;                    ///< Its logs are those without an error, in order.
  std::chrono::nanoseconds compute_time{};  ///< Of ranking each log, and of the fit.
};

std::string tuning_text(const TuningRun& run);

/// One record.
std::string tuning_json(const TuningRun& run, bool timing = false);

/// YAML comments that say where the weights come from and what they are for.
std::string tuning_preamble(const TuningRun& run);

/// Of the weights that are written, on cycles that were left out of the fit.
Figures tuning_figures(const replay::Tuning& tuning);

Section tuning_section(const TuningRun& run);

}  // namespace trajudge::report
