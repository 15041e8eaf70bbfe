#pragma once

#include <span>
#include <string>

#include "invocation.hpp"
#include "trajudge/report/survey.hpp"

namespace trajudge::cli {

inline auto progress_of(Invocation& invocation) {
  return [&invocation](double share) { invocation.progress(share); };
}

/// Tells of the logs that failed, and gives one table, as text, JSON and a page.
inline report::Figures print_survey(Invocation& invocation, const std::string& job,
                                    std::span<const report::LogRow> rows) {
  std::chrono::nanoseconds compute_time{};
  for (const report::LogRow& row : rows) {
    compute_time += row.compute_time;
    if (row.error) invocation.report_failure(*row.error);
  }
  if (invocation.wants_report()) invocation.write_report(report::survey_section(job, rows));
  const SharedFlags& flags = invocation.flags();
  invocation.print(flags.json ? report::survey_json(rows, flags.timing)
                              : report::survey_text(rows));
  invocation.print_timing(compute_time);
  return report::survey_figures(rows);
}

}  // namespace trajudge::cli
