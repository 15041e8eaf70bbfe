#include "report/evaluation/parts.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>

#include "trajudge/report/text.hpp"

namespace trajudge::report {

using evaluate::statistic_fields;
using evaluate::Statistics;

std::string number_text(double value, TableFormat format) {
  if (format == TableFormat::csv) return fmt::format("{}", value);
  const bool hidden = std::abs(value) < 1e-5 && std::abs(value) > 1e-12;
  return hidden ? fmt::format("{:.2e}", value) : fmt::format("{:.6f}", value);
}

Table numeric_table(std::span<const std::string> headings) {
  std::vector<Column> columns;
  for (const std::string& heading : headings) {
    columns.push_back({heading, columns.empty() ? Align::left : Align::right});
  }
  return Table(std::move(columns));
}

std::string statistics_text(std::span<const NamedStatistics> columns) {
  std::vector<std::string> headings{""};
  for (const NamedStatistics& column : columns) headings.push_back(column.heading);
  Table table = numeric_table(headings);
  for (const auto& [name, field] : statistic_fields) {
    std::vector<std::string> cells{std::string(name)};
    for (const NamedStatistics& column : columns) cells.push_back(number_text(column.stats.*field));
    table.add_row(std::move(cells));
  }
  return table.text();
}

void add_headings(std::vector<std::string>& headings, std::string_view unit) {
  for (const auto& [name, field] : statistic_fields) {
    const bool with_unit = field == &Statistics::rmse && !unit.empty();
    headings.push_back(with_unit ? fmt::format("{} ({})", name, unit) : std::string(name));
  }
}

void add_cells(std::vector<std::string>& cells, const Statistics& stats, TableFormat format) {
  for (const auto& [name, field] : statistic_fields)
    cells.push_back(number_text(stats.*field, format));
}

std::string timing_line(double compute_us) {
  return fmt::format("Computing time: {:.3f} ms\n", compute_us / 1000);
}

void add_figures(Figures& figures, std::string_view prefix, const Statistics& stats) {
  for (const auto& [name, field] : statistic_fields) {
    figures.push_back({fmt::format("{}{}", prefix, name), stats.*field});
  }
}

void write_fields(io::JsonWriter& json, const Statistics& stats) {
  for (const auto& [name, field] : statistic_fields) json.field(name, stats.*field);
}

void write_statistics(io::JsonWriter& json, std::string_view key, const Statistics& stats) {
  write_fields(json.key(key).begin_object(), stats);
  json.end_object();
}

void begin_record(io::JsonWriter& json, const evaluate::MatchedPoses& poses, double compute_us,
                  const PrintOptions& options) {
  json.begin_object()
      .field("reference", poses.reference.name)
      .field("estimate", poses.estimate.name)
      .field("matched", poses.size())
      .field("t_offset", poses.time_offset);
  if (poses.alignment) {
    json.field("scale", poses.alignment->scale);
    json.key("alignment").value(std::span<const double>(poses.alignment->matrix()));
  }
  if (options.timing) json.field("compute_us", compute_us);
}

std::string alignment_phrase(const evaluate::MatchOptions& matching) {
  constexpr std::array methods{"not aligned", "aligned by rotation and translation",
                               "aligned by yaw and translation", "aligned at the first pose"};
  constexpr std::array planes{"xy", "xz", "yz"};
  const evaluate::AlignmentOptions& alignment = matching.alignment;
  std::string phrase = methods[static_cast<std::size_t>(alignment.method)];
  if (alignment.correct_scale) phrase += ", scale corrected";
  if (alignment.poses) phrase += fmt::format(" (first {} poses)", *alignment.poses);
  if (matching.plane) {
    phrase += fmt::format(", projected to {}", planes[static_cast<std::size_t>(*matching.plane)]);
  }
  return phrase;
}

std::string matching_text(const evaluate::MatchedPoses& poses, double compute_us,
                          const evaluate::MatchOptions& matching, const PrintOptions& options) {
  Table facts({{}, {}});
  facts.add_row({"reference", fmt::format("{} ({})", poses.reference.name,
                                          counted(poses.reference_poses, "pose"))});
  facts.add_row({"estimate", fmt::format("{} ({}, {} matched)", poses.estimate.name,
                                         counted(poses.estimate_poses, "pose"), poses.size())});
  if (matching.estimate_offset) facts.add_row({"t_offset", fmt::format("{} s", poses.time_offset)});
  if (matching.alignment.correct_scale)
    facts.add_row({"scale", number_text(poses.alignment->scale)});
  if (options.verbose && poses.alignment) {
    const std::array<double, 16> matrix = poses.alignment->matrix();
    for (std::size_t row = 0; row < 3; ++row) {
      facts.add_row(
          {row == 0 ? "alignment" : "",
           fmt::format("{:12.8f}", fmt::join(std::span(matrix).subspan(4 * row, 4), " "))});
    }
  }
  if (options.timing) facts.add_row({"computed in", fmt::format("{:.0f} µs", compute_us)});
  return facts.text() + '\n';
}

void finish_text(Printout& printout, std::string_view title, std::span<const std::string> details,
                 const Table& table, const PrintOptions& options) {
  printout.table = table.formatted(options.format);
  printout.text = fmt::format("{}\n", title);
  if (details.size() == 1 || options.verbose)
    printout.text += fmt::format("{}", fmt::join(details, "\n"));
  if (details.size() > 1) printout.text += '\n' + table.text();
}

}  // namespace trajudge::report
