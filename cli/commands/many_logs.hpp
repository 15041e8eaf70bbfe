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
  for (const report::LogRow& row : rows) {
    if (row.error) invocation.report_failure(*row.error);
  }
  if (invocation.wants_report()) invocation.write_report(report::survey_section(job, rows));
  invocation.print(invocation.flags().json ? report::survey_json(rows) : report::survey_text(rows));
  return report::survey_figures(rows);
}

}  // namespace trajudge::cli
