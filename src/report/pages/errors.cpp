// ape, rpe and res.

#include <fmt/format.h>

#include <algorithm>
#include <numbers>

#include "report/pages/poses.hpp"
#include "trajudge/report/pages/evaluation.hpp"

namespace trajudge::report {
namespace {

using Judged = evaluate::Evaluation<evaluate::PoseErrors>;

std::string error_label(const evaluate::PoseErrors& errors) {
  return fmt::format("Error ({})", errors.unit.empty() ? "no unit" : errors.unit);
}

auto pose_of(const evaluate::PoseErrors& errors) {
  return [&errors](std::size_t k) { return errors.pose_of(k); };
}

Map error_map(const PoseAxes& axes, const Judged& judged) {
  const auto& [poses, errors, compute_us] = judged;
  Map map = axes.map("The estimate, coloured by its error");
  map.value_label = error_label(errors);
  map.layers = {axes.path(poses.reference, {"reference", Colour::grey, Pen::dashed}),
                axes.coloured_path(poses.estimate, errors.error.values, pose_of(errors))};
  return map;
}

/// The signed errors along and about each axis, whichever relation was asked for.
void add_axis_charts(std::vector<View>& views, const PoseAxes& axes, const Judged& judged) {
  const evaluate::MatchedPoses& poses = judged.poses;
  const bool absolute = judged.result.pairs.empty();
  evaluate::PoseErrors errors =
      absolute ? evaluate::ape(poses) : evaluate::relative_errors(poses, judged.result.pairs);
  std::array charts{
      axes.chart(absolute ? "Error along each world axis (m)" : "Error along each body axis (m)"),
      axes.chart("Error about each body axis (deg)")};
  for (std::size_t axis = 0; axis < errors.axes.size(); ++axis) {
    for (double& value : errors.axes[axis]) value *= axis < 3 ? 1 : 180 / std::numbers::pi;
    const Series style{std::string(1, "xyz"[axis % 3]), nth_colour(axis % 3), Pen::thin};
    charts[axis / 3].series.push_back(
        axes.over_time(style, poses.reference, errors.axes[axis], pose_of(errors)));
  }
  views.emplace_back(std::move(charts[0]));
  if (poses.has_orientations()) views.emplace_back(std::move(charts[1]));
}

Series over_distance(const Series& style, const Judged& judged, std::size_t points) {
  const std::vector<double> travelled = judged.poses.reference.path_lengths();
  Thinner thinner(2, points);
  for (std::size_t k = 0; k < judged.result.size(); ++k) {
    thinner.add({travelled[judged.result.pose_of(k)], judged.result.error.values[k]});
  }
  return thinner.series(style);
}

void conclude_on_one(Section& section, const PoseAxes& axes, const Judged& judged) {
  const auto& [poses, errors, compute_us] = judged;
  const evaluate::Statistics& stats = errors.error.stats;
  const std::size_t worst =
      std::ranges::max_element(errors.error.values) - errors.error.values.begin();
  section.conclusion =
      fmt::format("{} is off {} by an RMSE of {}. The largest error is {}, at {}.",
                  short_name(poses.estimate.name), short_name(poses.reference.name),
                  amount(stats.rmse, errors.unit), amount(stats.max, errors.unit),
                  axes.moment(poses.reference, errors.pose_of(worst)));
  section.facts = {{"RMSE", amount(stats.rmse, errors.unit)},
                   {"Median", amount(stats.median, errors.unit)},
                   {"Largest", amount(stats.max, errors.unit)}};
  if (poses.has_orientations())
    section.facts.push_back({"RMSE of orientation", amount(errors.rotation_deg.stats.rmse, "deg")});
  section.facts.push_back({"Pairs", fmt::to_string(errors.size())});
  section.facts.push_back({"Path", amount(poses.reference.path_lengths().back(), "m")});
}

}  // namespace

Section errors_section(std::span<const Judged> evaluations, const evaluate::MatchOptions& matching,
                       const std::optional<evaluate::PairOptions>& pairing) {
  const PoseAxes axes = PoseAxes::of(evaluations);
  const evaluate::PoseErrors& first = evaluations[0].result;
  const bool several = evaluations.size() > 1;
  const std::string label = error_label(first);
  Section section = axes.section(error_title(matching, pairing, first));
  section.map = several ? paths_map(axes, evaluations) : error_map(axes, evaluations[0]);
  section.timeline = {axes.chart(label), axes.chart("Error of orientation (deg)")};
  section.tabs_label = "Estimate";
  Chart by_distance{label, "distance along the reference (m)"};
  std::vector<NamedErrors> named;
  for (const Judged& judged : evaluations) {
    const auto& [poses, errors, compute_us] = judged;
    const Series style{several ? short_name(poses.estimate.name) : "", nth_colour(named.size()),
                       Pen::thin};
    named.push_back({poses.estimate.name, &errors.error});
    section.timeline[0].series.push_back(
        axes.over_time(style, poses.reference, errors.error.values, pose_of(errors)));
    if (poses.has_orientations()) {
      section.timeline[1].series.push_back(
          axes.over_time(style, poses.reference, errors.rotation_deg.values, pose_of(errors)));
    }
    by_distance.series.push_back(over_distance(style, judged, axes.points()));
    Tab& tab = section.tabs.emplace_back(poses.estimate.name);
    add_axis_charts(tab.views, axes, judged);
    if (several) tab.views.emplace_back(error_map(axes, judged));
  }
  if (section.timeline[1].series.empty()) section.timeline.pop_back();
  section.views = {statistics_listing("Statistics: " + label, named), std::move(by_distance),
                   distribution(label, named)};
  if (several) {
    section.conclusion = comparison(named, first.unit);
  } else {
    conclude_on_one(section, axes, evaluations[0]);
  }
  return section;
}

Section results_section(std::span<const io::SavedResult> results) {
  const bool alike = std::ranges::all_of(
      results, [&](const io::SavedResult& result) { return result.label == results[0].label; });
  const std::string label = alike ? results[0].label : "Error (the units differ)";
  Chart by_index{label, "index"};
  std::vector<NamedErrors> named;
  for (const io::SavedResult& result : results) {
    const std::vector<double>& values = result.errors.values;
    Thinner thinner(2, points_for(results.size()));
    for (std::size_t k = 0; k < values.size(); ++k)
      thinner.add({static_cast<double>(k), values[k]});
    if (!values.empty())
      by_index.series.push_back(
          thinner.series({short_name(result.estimate_name), nth_colour(named.size()), Pen::thin}));
    named.push_back({result.estimate_name, &result.errors});
  }
  Section section{.title = "Saved results: " + label,
                  .views = {statistics_listing("Statistics: " + label, named)}};
  if (!alike) {
    section.conclusion = "These results measure different things, so they cannot be ranked.";
  } else if (results.size() > 1) {
    section.conclusion = comparison(named, "");
  } else {
    section.conclusion = fmt::format("{} has an RMSE of {}.", short_name(named[0].name),
                                     amount(named[0].errors->stats.rmse, ""));
  }
  if (!by_index.series.empty())
    section.views.insert(section.views.end(), {by_index, distribution(label, named)});
  return section;
}

}  // namespace trajudge::report
