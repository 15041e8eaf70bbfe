#include <fmt/format.h>

#include <array>

#include "report/evaluation/parts.hpp"
#include "trajudge/report/text.hpp"

namespace trajudge::report {
namespace {

using evaluate::SummarizedPath;

std::array<double, 3> position_at(const PoseSeries& poses, std::size_t i) {
  return {poses.x[i], poses.y[i], poses.z[i]};
}

std::string details_of(const SummarizedPath& path) {
  const auto& [poses, summary, is_reference] = path;
  Table facts({{}, {}});
  const auto add_end = [&](const std::string& label, std::size_t i) {
    facts.add_row(
        {label, fmt::format("({:.6f}) m{}", fmt::join(position_at(poses, i), ", "),
                            poses.timed() ? " at " + format_seconds(poses.stamp(i)) + " s" : "")});
  };
  const auto add_range = [&](const std::string& label, const evaluate::Statistics& stats) {
    facts.add_row({label, fmt::format("{} to {}, mean {}", number_text(stats.min),
                                      number_text(stats.max), number_text(stats.mean))});
  };
  add_end("start", 0);
  add_end("end", poses.size() - 1);
  if (summary.periods) add_range("period (s)", *summary.periods);
  if (summary.speeds) add_range("speed (m/s)", *summary.speeds);
  facts.add_row({"orientations", poses.has_orientations ? "valid rotations" : "none"});
  if (poses.timed()) {
    facts.add_row({"stamps", summary.repeated_stamps == 0
                                 ? "rising"
                                 : counted(summary.repeated_stamps, "repeat")});
  }
  return fmt::format("\n{}\n{}", printable(poses.name), facts.text());
}

void write_path(io::JsonWriter& json, const SummarizedPath& path) {
  const auto& [poses, summary, is_reference] = path;
  const std::size_t last = poses.size() - 1;
  json.begin_object()
      .field("name", poses.name)
      .field("reference", is_reference)
      .field("poses", poses.size())
      .field("length", summary.length)
      .field("duration", summary.duration);
  json.key("pos_start").value(std::span<const double>(position_at(poses, 0)));
  json.key("pos_end").value(std::span<const double>(position_at(poses, last)));
  if (poses.timed()) {
    json.field("t_start", poses.stamp(0))
        .field("t_end", poses.stamp(last))
        .field("repeated_stamps", summary.repeated_stamps);
  }
  if (summary.periods) write_statistics(json, "period", *summary.periods);
  if (summary.speeds) write_statistics(json, "speed", *summary.speeds);
}

}  // namespace

Printout print_paths(std::span<const SummarizedPath> paths, const PrintOptions& options) {
  Printout printout;
  Table table = numeric_table(std::vector<std::string>{"trajectory", "poses", "length (m)",
                                                       "duration (s)", "top speed (m/s)"});
  io::JsonWriter json;
  std::string details;
  for (const SummarizedPath& path : paths) {
    const auto& [poses, summary, is_reference] = path;
    std::vector<std::string> cells{poses.name + (is_reference ? " (reference)" : ""),
                                   std::to_string(poses.size())};
    const auto add = [&](const char* key, double value) {
      cells.push_back(number_text(value, options.format));
      printout.figures.push_back({key, value});
    };
    printout.figures.push_back({"poses", static_cast<double>(poses.size())});
    add("length", summary.length);
    if (summary.duration) add("duration", *summary.duration);
    if (summary.speeds) add("speed.max", summary.speeds->max);
    if (summary.periods) printout.figures.push_back({"period.max", summary.periods->max});
    table.add_row(std::move(cells));
    write_path(json, path);
    if (options.timing) json.field("compute_us", options.compute_us);
    json.end_object().end_line();
    if (options.verbose) details += details_of(path);
  }
  printout.text = table.text() + details;
  if (options.timing) printout.text += timing_line(options.compute_us);
  printout.json = json.text();
  printout.table = table.formatted(options.format);
  return printout;
}

}  // namespace trajudge::report
