#include <fmt/format.h>

#include "report/evaluation/parts.hpp"

namespace trajudge::report {
namespace {

using evaluate::Drift;
using evaluate::DriftRates;
using evaluate::LengthDrift;

std::vector<std::string> headings_after(const std::string& first) {
  return {first, "segments", "translation (%)", "rotation (deg/m)", "rotation (deg/100 m)"};
}

std::vector<std::string> cells_after(const std::string& first, const DriftRates& rates,
                                     TableFormat format = TableFormat::text) {
  return {first, std::to_string(rates.segments), number_text(rates.translation_percent, format),
          number_text(rates.rotation_deg_per_m, format),
          number_text(100 * rates.rotation_deg_per_m, format)};
}

std::string lengths_text(const Drift& drift) {
  std::vector<std::string> headings = headings_after("length (m)");
  headings.insert(headings.end(), {"yaw (deg)", "gravity (deg)"});
  Table table = numeric_table(headings);
  for (const LengthDrift& one : drift.lengths) {
    std::vector<std::string> cells = cells_after(fmt::format("{}", one.length), one.rates);
    if (one.yaw_deg) {
      cells.insert(cells.end(),
                   {number_text(one.yaw_deg->mean), number_text(one.gravity_deg->mean)});
    }
    table.add_row(std::move(cells));
  }
  table.add_row(cells_after("all", drift.overall));
  return table.text();
}

void write_rates(io::JsonWriter& json, const DriftRates& rates) {
  json.field("t_rel_percent", rates.translation_percent)
      .field("r_rel_deg_per_m", rates.rotation_deg_per_m);
}

void write_drift(io::JsonWriter& json, const Drift& drift) {
  json.field("pairs", drift.overall.segments).field("unit", "%");
  write_rates(json.key("stats").begin_object(), drift.overall);
  json.end_object().key("per_length").begin_object();
  for (const LengthDrift& one : drift.lengths) {
    json.key(fmt::format("{}", one.length)).begin_object().field("pairs", one.rates.segments);
    write_rates(json, one.rates);
    write_statistics(json, "trans_m", one.errors.error.stats);
    write_statistics(json, "angle_deg", one.errors.rotation_deg.stats);
    if (one.yaw_deg) write_statistics(json, "yaw_deg", *one.yaw_deg);
    if (one.gravity_deg) write_statistics(json, "gravity_deg", *one.gravity_deg);
    json.end_object();
  }
  json.end_object();
}

}  // namespace

Printout print_drift(std::span<const evaluate::Evaluation<Drift>> evaluations,
                     const evaluate::MatchOptions& matching, const PrintOptions& options) {
  Printout printout;
  Table table = numeric_table(headings_after("estimate"));
  io::JsonWriter json;
  std::vector<std::string> details;
  for (const auto& [poses, drift, compute_us] : evaluations) {
    details.push_back(matching_text(poses, compute_us, matching, options) + lengths_text(drift));
    table.add_row(cells_after(poses.estimate.name, drift.overall, options.format));
    begin_record(json, poses, compute_us, options);
    write_drift(json, drift);
    json.end_object().end_line();
    printout.figures.push_back({"t_rel_percent", drift.overall.translation_percent});
    printout.figures.push_back({"r_rel_deg_per_m", drift.overall.rotation_deg_per_m});
  }
  printout.json = json.text();
  finish_text(printout, "Mean drift per distance travelled, " + alignment_phrase(matching), details,
              table, options);
  return printout;
}

}  // namespace trajudge::report
