#include <fmt/format.h>

#include "report/evaluation/parts.hpp"

namespace trajudge::report {
namespace {

using evaluate::Nees;
using evaluate::NeesSeries;

std::string details_of(const Nees& nees) {
  std::vector<NamedStatistics> columns{{"position", nees.position.nees.stats}};
  Table verdicts({{}, {}});
  verdicts.add_row({"position", verdict_of(nees.position)});
  if (!nees.orientation.poses.empty()) {
    columns.push_back({"orientation", nees.orientation.nees.stats});
    verdicts.add_row({"orientation", verdict_of(nees.orientation)});
  }
  return statistics_text(columns) + '\n' + verdicts.text();
}

void write_series(io::JsonWriter& json, std::string_view key, const NeesSeries& series,
                  std::size_t matched) {
  write_fields(json.key(key).begin_object(), series.nees.stats);
  json.field("degrees", series.degrees)
      .field("skipped", matched - series.poses.size())
      .field("share_below", series.share_below)
      .field("share_above", series.share_above)
      .end_object();
}

}  // namespace

std::string verdict_of(const NeesSeries& series) {
  // Errors along one run are correlated, so only a mean that is far off says anything.
  const double mean = series.nees.stats.mean;
  std::string_view verdict = "about consistent";
  if (mean > 2 * series.degrees) verdict = "overconfident";
  if (mean < 0.5 * series.degrees) verdict = "too cautious";
  return fmt::format(
      "{}: a mean of {} is right; {:.1f} % below and {:.1f} % above the 95 % interval", verdict,
      series.degrees, 100 * series.share_below, 100 * series.share_above);
}

Printout print_nees(std::span<const evaluate::Evaluation<Nees>> evaluations,
                    const evaluate::MatchOptions& matching, const PrintOptions& options) {
  Printout printout;
  Table table = numeric_table(
      std::vector<std::string>{"estimate", "pairs", "position mean", "orientation mean"});
  io::JsonWriter json;
  std::vector<std::string> details;
  for (const auto& [poses, nees, compute_us] : evaluations) {
    const auto& [position, orientation] = nees;
    details.push_back(matching_text(poses, compute_us, matching, options) + details_of(nees));
    std::vector<std::string> cells{poses.estimate.name, std::to_string(position.poses.size()),
                                   number_text(position.nees.stats.mean, options.format)};
    begin_record(json, poses, compute_us, options);
    json.field("pairs", position.poses.size()).field("unit", "");
    write_statistics(json, "stats", position.nees.stats);
    write_series(json, "position", position, poses.size());
    add_figures(printout.figures, "", position.nees.stats);
    if (!orientation.poses.empty()) {
      cells.push_back(number_text(orientation.nees.stats.mean, options.format));
      write_series(json, "orientation", orientation, poses.size());
      add_figures(printout.figures, "orientation.", orientation.nees.stats);
    }
    json.end_object().end_line();
    table.add_row(std::move(cells));
  }
  printout.json = json.text();
  finish_text(printout, "NEES, " + alignment_phrase(matching), details, table, options);
  return printout;
}

}  // namespace trajudge::report
