#pragma once

#include <chrono>
#include <optional>
#include <span>
#include <string>

#include "trajudge/report/figures.hpp"
#include "trajudge/report/page.hpp"

namespace trajudge::report {

/// What one job made of one of many logs.
struct LogRow {
  std::string log;
  Figures figures;                   ///< The same keys for every log of the job.
  std::optional<std::string> error;  ///< If set, there are no figures.
  std::chrono::nanoseconds compute_time{};
};

/// One table with a row for each log.
std::string survey_text(std::span<const LogRow> rows);

/// One record for each log: its name, and its "summary" or its "error".
std::string survey_json(std::span<const LogRow> rows, bool timing = false);

/// `job` begins the title, as in "Ranking".
Section survey_section(const std::string& job, std::span<const LogRow> rows);

/// The figures of all logs, one after another.
Figures survey_figures(std::span<const LogRow> rows);

}  // namespace trajudge::report
