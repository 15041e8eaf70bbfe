#include <fmt/format.h>

#include "report/evaluation/parts.hpp"
#include "report/pages/poses.hpp"
#include "trajudge/report/pages/evaluation.hpp"

namespace trajudge::report {
namespace {

using Judged = evaluate::Evaluation<evaluate::Nees>;

void add_interval(Chart& chart, const evaluate::NeesSeries& series) {
  if (chart.series.empty()) return;
  const std::vector<double>& times = chart.series[0].x;
  const std::vector<double> ends{times.front(), times.back()};
  chart.series.push_back({"95 % interval, top",
                          Colour::ink,
                          Pen::dashed,
                          ends,
                          {series.upper_bound(), series.upper_bound()}});
  chart.series.push_back(
      {"bottom", Colour::grey, Pen::dashed, ends, {series.lower_bound(), series.lower_bound()}});
}

}  // namespace

Section nees_section(std::span<const Judged> evaluations, const evaluate::MatchOptions& matching) {
  const PoseAxes axes = PoseAxes::of(evaluations);
  const bool several = evaluations.size() > 1;
  Section section = axes.section("NEES, " + alignment_phrase(matching));
  section.timeline = {axes.chart("NEES of position (no unit)"),
                      axes.chart("NEES of orientation (no unit)")};
  Table verdicts({{"estimate"}, {"part"}, {"mean", Align::right}, {"verdict"}});
  for (std::size_t i = 0; i < evaluations.size(); ++i) {
    const auto& [poses, nees, compute_us] = evaluations[i];
    const Series style{several ? short_name(poses.estimate.name) : "NEES", nth_colour(i),
                       Pen::thin};
    for (std::size_t part = 0; part < 2; ++part) {
      const evaluate::NeesSeries& series = part == 0 ? nees.position : nees.orientation;
      if (series.poses.empty()) continue;
      section.timeline[part].series.push_back(
          axes.over_time(style, poses.reference, series.nees.values,
                         [&](std::size_t k) { return series.poses[k]; }));
      if (!several) {
        section.facts.push_back(
            {part == 0 ? "NEES of position" : "NEES of orientation",
             fmt::format("{:.3g} against {}", series.nees.stats.mean, series.degrees)});
      }
      verdicts.add_row({short_name(poses.estimate.name), part == 0 ? "position" : "orientation",
                        number_text(series.nees.stats.mean), verdict_of(series)});
    }
  }
  add_interval(section.timeline[0], evaluations[0].result.position);
  add_interval(section.timeline[1], evaluations[0].result.orientation);
  if (section.timeline[1].series.empty()) section.timeline.pop_back();
  section.views = {listing_of("Against a consistent filter", verdicts)};

  const evaluate::MatchedPoses& poses = evaluations[0].poses;
  const evaluate::NeesSeries& position = evaluations[0].result.position;
  section.conclusion = fmt::format("The position of {} has a mean NEES of {}. It is {}.",
                                   short_name(poses.estimate.name),
                                   amount(position.nees.stats.mean, ""), verdict_of(position));
  section.map = paths_map(axes, evaluations);
  if (several) return section;
  section.map->value_label = "NEES of position";
  section.map->layers[1] = axes.coloured_path(poses.estimate, position.nees.values,
                                              [&](std::size_t k) { return position.poses[k]; });
  return section;
}

}  // namespace trajudge::report
