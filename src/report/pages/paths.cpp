#include <fmt/format.h>

#include <algorithm>

#include "report/pages/poses.hpp"
#include "trajudge/report/pages/evaluation.hpp"

namespace trajudge::report {
namespace {

std::vector<double> speeds_of(const PoseSeries& poses) {
  std::vector<double> speeds = poses.step_lengths();
  speeds[0] = gap;
  for (std::size_t i = 1; i < poses.size(); ++i) speeds[i] /= poses.times[i] - poses.times[i - 1];
  return speeds;
}

std::string duration_text(const evaluate::PathSummary& summary) {
  return summary.duration ? amount(*summary.duration, "s") : "";
}

}  // namespace

Section paths_section(std::span<const evaluate::SummarizedPath> paths) {
  std::vector<const PoseSeries*> series;
  series.reserve(paths.size());
  for (const evaluate::SummarizedPath& path : paths) series.push_back(&path.poses);
  const PoseAxes axes(series);
  Section section = axes.section("Trajectories");
  section.map = axes.map("Paths");
  section.timeline = {axes.chart("x (m)"), axes.chart("y (m)"), axes.chart("z (m)")};
  Chart speeds = axes.chart("Speed (m/s)");
  Table table({{"name"},
               {"poses", Align::right},
               {"length", Align::right},
               {"duration", Align::right},
               {"top speed", Align::right}});
  const auto itself = [](std::size_t index) { return index; };
  std::size_t estimates = 0;
  for (const auto& [poses, summary, is_reference] : paths) {
    const std::string name = short_name(poses.name);
    const Colour colour = is_reference ? Colour::ink : nth_colour(estimates++);
    const Pen pen = is_reference ? Pen::dashed : Pen::line;
    section.map->layers.push_back(axes.path(poses, {name, colour, pen}));
    const std::array coordinates{&poses.x, &poses.y, &poses.z};
    for (std::size_t axis = 0; axis < coordinates.size(); ++axis) {
      section.timeline[axis].series.push_back(
          axes.over_time({name, colour, pen}, poses, *coordinates[axis], itself));
    }
    if (summary.speeds)
      speeds.series.push_back(
          axes.over_time({name, colour, Pen::thin}, poses, speeds_of(poses), itself));
    table.add_row({poses.name, fmt::to_string(poses.size()), amount(summary.length, "m"),
                   duration_text(summary),
                   summary.speeds ? amount(summary.speeds->max, "m/s") : ""});
  }
  section.views = {listing_of("Summary", table)};
  if (!speeds.series.empty()) section.views.emplace_back(std::move(speeds));

  const auto& longest =
      *std::ranges::max_element(paths, {}, [](const auto& path) { return path.summary.length; });
  section.conclusion = fmt::format(
      "{}{} covers {}{}{}, in {} poses.", short_name(longest.poses.name),
      paths.size() > 1 ? fmt::format(", the longest of {} trajectories,", paths.size()) : "",
      amount(longest.summary.length, "m"), longest.summary.duration ? " and " : "",
      duration_text(longest.summary), longest.poses.size());
  return section;
}

}  // namespace trajudge::report
