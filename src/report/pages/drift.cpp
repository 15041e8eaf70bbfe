#include <fmt/format.h>

#include <algorithm>

#include "report/evaluation/parts.hpp"
#include "report/pages/poses.hpp"
#include "trajudge/report/pages/evaluation.hpp"

namespace trajudge::report {
namespace {

using Judged = evaluate::Evaluation<evaluate::Drift>;

void add_rates(Chart& chart, Series style, const evaluate::Drift& drift,
               double evaluate::DriftRates::* rate) {
  std::vector<std::pair<double, double>> points;
  points.reserve(drift.lengths.size());
  for (const evaluate::LengthDrift& length : drift.lengths)
    points.emplace_back(length.length, length.rates.*rate);
  std::ranges::sort(points);
  for (const auto& [length, value] : points) {
    style.x.push_back(length);
    style.y.push_back(value);
  }
  chart.series.push_back(std::move(style));
}

}  // namespace

Section drift_section(std::span<const Judged> evaluations, const evaluate::MatchOptions& matching) {
  const PoseAxes axes = PoseAxes::of(evaluations);
  const bool several = evaluations.size() > 1;
  Section section = axes.section("Drift, " + alignment_phrase(matching));
  section.map = paths_map(axes, evaluations);
  constexpr const char* length_axis = "length of the segments (m)";
  section.timeline = {{"Translation (% of the length)", length_axis},
                      {"Rotation (deg/m)", length_axis}};
  Table table({{"estimate"},
               {"length (m)", Align::right},
               {"segments", Align::right},
               {"translation (%)", Align::right},
               {"rotation (deg/m)", Align::right}});
  for (std::size_t i = 0; i < evaluations.size(); ++i) {
    const auto& [poses, drift, compute_us] = evaluations[i];
    const Series style{several ? short_name(poses.estimate.name) : "", nth_colour(i)};
    add_rates(section.timeline[0], style, drift, &evaluate::DriftRates::translation_percent);
    add_rates(section.timeline[1], style, drift, &evaluate::DriftRates::rotation_deg_per_m);
    const auto add_row = [&](const std::string& name, const std::string& length,
                             const evaluate::DriftRates& rates) {
      table.add_row({name, length, fmt::to_string(rates.segments),
                     number_text(rates.translation_percent),
                     number_text(rates.rotation_deg_per_m)});
    };
    add_row(poses.estimate.name, "all", drift.overall);
    for (const evaluate::LengthDrift& length : drift.lengths)
      add_row("", fmt::format("{:g}", length.length), length.rates);
  }
  section.views = {listing_of("Mean errors by length", table)};

  const Judged& best = *std::ranges::min_element(evaluations, {}, [](const Judged& judged) {
    return judged.result.overall.translation_percent;
  });
  const evaluate::DriftRates& rates = best.result.overall;
  section.conclusion = fmt::format(
      "{} drifts{} by {} of the distance travelled, and by {}.",
      short_name(best.poses.estimate.name),
      several ? fmt::format(" least of {} estimates:", evaluations.size()) : "",
      amount(rates.translation_percent, "%"), amount(rates.rotation_deg_per_m, "deg/m"));
  return section;
}

}  // namespace trajudge::report
