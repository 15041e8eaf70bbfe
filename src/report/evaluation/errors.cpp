// Printouts of ape, rpe and saved results.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numbers>

#include "report/evaluation/parts.hpp"
#include "trajudge/report/text.hpp"

namespace trajudge::report {
namespace {

using evaluate::MatchedPoses;
using evaluate::PoseErrors;
using evaluate::Relation;

std::string_view relation_name(const PoseErrors& errors) {
  return evaluate::relation_names[static_cast<std::size_t>(errors.relation)];
}

std::string heading_of(const PoseErrors& errors) {
  const std::string_view name =
      errors.relation == Relation::trans_part ? "translation" : relation_name(errors);
  return errors.unit.empty() ? std::string(name) : fmt::format("{} ({})", name, errors.unit);
}

bool has_rotation(const PoseErrors& errors) { return !errors.rotation_deg.values.empty(); }

/// An axis of PoseErrors as it is shown.
struct Axis {
  std::string_view key;
  std::string_view unit;
  double factor = 1;
};

std::span<const Axis> axes_of(const PoseErrors& errors) {
  constexpr double degrees = 180 / std::numbers::pi;
  static constexpr std::array<Axis, 6> plain{{{"x", "m"},
                                              {"y", "m"},
                                              {"z", "m"},
                                              {"roll", "deg", degrees},
                                              {"pitch", "deg", degrees},
                                              {"yaw", "deg", degrees}}};
  static constexpr std::array<Axis, 6> logarithm{{{"rho_x", "m"},
                                                  {"rho_y", "m"},
                                                  {"rho_z", "m"},
                                                  {"phi_x", "rad"},
                                                  {"phi_y", "rad"},
                                                  {"phi_z", "rad"}}};
  if (errors.relation == Relation::se3_log) return logarithm;
  return std::span(plain).first(has_rotation(errors) ? 6 : 3);
}

/// Of the signed errors; empty unless they were kept.
std::vector<NamedStatistics> axis_statistics(const PoseErrors& errors) {
  std::vector<NamedStatistics> columns;
  if (errors.axes[0].empty()) return columns;
  for (const Axis& axis : axes_of(errors)) {
    std::vector<double> values = errors.axes[columns.size()];
    for (double& value : values) value *= axis.factor;
    columns.push_back(
        {fmt::format("{} ({})", axis.key, axis.unit), evaluate::statistics_of(values)});
  }
  return columns;
}

std::size_t worst_pose(const PoseErrors& errors) {
  const std::vector<double>& values = errors.error.values;
  return errors.pose_of(
      static_cast<std::size_t>(std::ranges::find(values, errors.error.stats.max) - values.begin()));
}

std::string details_of(const MatchedPoses& poses, const PoseErrors& errors,
                       std::span<const NamedStatistics> per_axis) {
  std::vector<NamedStatistics> columns{{heading_of(errors), errors.error.stats}};
  if (has_rotation(errors) && errors.unit != "deg") {
    columns.push_back({"rotation (deg)", errors.rotation_deg.stats});
  }
  std::string text = statistics_text(columns) + '\n';
  if (!per_axis.empty()) text += statistics_text(per_axis) + '\n';

  Table facts({{}, {}});
  if (!errors.pairs.empty()) facts.add_row({"pairs", std::to_string(errors.size())});
  const std::span<const Axis> axes = axes_of(errors);
  for (std::size_t first = 0; first < axes.size() && per_axis.empty(); first += 3) {
    std::string line;
    for (std::size_t a = first; a < first + 3; ++a) {
      line +=
          fmt::format("{} {}  ", axes[a].key, number_text(errors.axis_rmse[a] * axes[a].factor));
    }
    facts.add_row({first == 0 ? "RMS by axis" : "", fmt::format("{}({})", line, axes[first].unit)});
  }
  const PoseSeries& estimate = poses.estimate;
  const std::size_t worst = worst_pose(errors);
  facts.add_row(
      {"largest", estimate.timed()
                      ? fmt::format("at {:.3f} s, {:.1f} s from the start", estimate.times[worst],
                                    estimate.times[worst] - estimate.times.front())
                      : fmt::format("at frame {}", estimate.frames[worst])});
  return text + facts.text();
}

void write_errors(io::JsonWriter& json, const PoseErrors& errors,
                  std::span<const NamedStatistics> per_axis) {
  json.field("relation", relation_name(errors))
      .field("pairs", errors.size())
      .field("unit", errors.unit);
  write_statistics(json, "stats", errors.error.stats);
  if (has_rotation(errors)) write_statistics(json, "rotation_deg", errors.rotation_deg.stats);
  json.key("axes").begin_object();
  const std::span<const Axis> axes = axes_of(errors);
  for (std::size_t a = 0; a < axes.size(); ++a) {
    json.key(axes[a].key).begin_object().field("unit", axes[a].unit);
    if (per_axis.empty()) {
      json.field("rmse", errors.axis_rmse[a] * axes[a].factor);
    } else {
      write_fields(json, per_axis[a].stats);
    }
    json.end_object();
  }
  json.end_object();
}

}  // namespace

std::string error_title(const evaluate::MatchOptions& matching,
                        const std::optional<evaluate::PairOptions>& pairing,
                        const PoseErrors& errors) {
  constexpr std::array units{"frames", "m", "deg", "rad", "s"};
  const std::string metric =
      pairing ? fmt::format("RPE over {} {}, {} pairs", pairing->delta,
                            pairing->delta == 1 && pairing->unit == evaluate::DeltaUnit::frames
                                ? "frame"
                                : units[static_cast<std::size_t>(pairing->unit)],
                            pairing->all_pairs ? "all" : "consecutive")
              : "APE";
  return fmt::format("{}, {}, {}", metric, heading_of(errors), alignment_phrase(matching));
}

Printout print_errors(std::span<const evaluate::Evaluation<PoseErrors>> evaluations,
                      const evaluate::MatchOptions& matching,
                      const std::optional<evaluate::PairOptions>& pairing,
                      const PrintOptions& options) {
  const PoseErrors& first = evaluations.front().result;
  std::vector<std::string> headings{"estimate", "pairs"};
  add_headings(headings, options.format == TableFormat::csv ? "" : first.unit);
  headings.emplace_back("rotation rmse (deg)");
  if (matching.estimate_offset) headings.emplace_back("t_offset (s)");
  if (matching.alignment.correct_scale) headings.emplace_back("scale");
  Table table = numeric_table(headings);

  Printout printout;
  io::JsonWriter json;
  std::vector<std::string> details;
  for (const auto& [poses, errors, compute_us] : evaluations) {
    const std::vector<NamedStatistics> per_axis = axis_statistics(errors);
    details.push_back(matching_text(poses, compute_us, matching, options) +
                      details_of(poses, errors, per_axis));
    begin_record(json, poses, compute_us, options);
    write_errors(json, errors, per_axis);
    json.end_object().end_line();

    std::vector<std::string> cells{poses.estimate.name, std::to_string(errors.size())};
    add_cells(cells, errors.error.stats, options.format);
    cells.push_back(
        has_rotation(errors) ? number_text(errors.rotation_deg.stats.rmse, options.format) : "");
    if (matching.estimate_offset) cells.push_back(fmt::format("{}", poses.time_offset));
    if (poses.alignment) cells.push_back(number_text(poses.alignment->scale, options.format));
    table.add_row(std::move(cells));

    printout.figures.push_back({"pairs", static_cast<double>(errors.size())});
    add_figures(printout.figures, "", errors.error.stats);
    if (has_rotation(errors))
      add_figures(printout.figures, "rotation_deg.", errors.rotation_deg.stats);
  }
  printout.json = json.text();
  finish_text(printout, error_title(matching, pairing, first), details, table, options);
  return printout;
}

Printout print_results(std::span<const io::SavedResult> results, const PrintOptions& options) {
  std::vector<std::string> headings{"estimate"};
  add_headings(headings, "");
  const bool alike = std::ranges::count(results, results.front().title, &io::SavedResult::title) ==
                     std::ssize(results);
  if (!alike) headings.emplace_back("metric");
  std::vector<Column> columns;
  columns.reserve(headings.size());
  for (const std::string& heading : headings) {
    columns.push_back(
        {heading, heading == "estimate" || heading == "metric" ? Align::left : Align::right});
  }
  Table table(std::move(columns));
  Printout printout;
  io::JsonWriter json;
  for (const io::SavedResult& result : results) {
    std::vector<std::string> cells{result.estimate_name};
    add_cells(cells, result.errors.stats, options.format);
    cells.push_back(result.label);
    table.add_row(std::move(cells));
    json.begin_object()
        .field("reference", result.reference_name)
        .field("estimate", result.estimate_name)
        .field("title", result.title)
        .field("label", result.label)
        .field("pairs", result.errors.values.size());
    write_statistics(json, "stats", result.errors.stats);
    if (options.timing) json.field("compute_us", options.compute_us);
    json.end_object().end_line();
    add_figures(printout.figures, "", result.errors.stats);
  }
  std::string title = results.front().title;
  std::ranges::replace(title, '\n', ' ');
  printout.text = (alike ? printable(title) + "\n\n" : "") + table.text();
  if (options.timing) printout.text += timing_line(options.compute_us);
  printout.json = json.text();
  printout.table = table.formatted(options.format);
  return printout;
}

}  // namespace trajudge::report
