// The figures of ape, rpe, drift and res.

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "report/plots/parts.hpp"
#include "trajudge/base/error.hpp"
#include "trajudge/report/thinning.hpp"

namespace trajudge::report {
namespace {

using evaluate::Evaluation;
using evaluate::PoseErrors;

/// An error has no sign, and its axis would mislead if it began elsewhere than at zero.
Panel error_panel(std::string x_label, std::string y_label, std::vector<Curve> curves) {
  Panel panel = chart_panel(std::move(x_label), std::move(y_label), std::move(curves));
  panel.axes[1].range->from = 0;
  return panel;
}

/// The reference, and then each estimate.
template <class Result>
std::vector<DrawnPath> paths_of(std::span<const Evaluation<Result>> evaluations,
                                const PlotOptions& options) {
  std::vector<std::string> names;
  for (const auto& evaluation : evaluations) names.push_back(evaluation.poses.estimate.name);
  names = legend_names(std::move(names));
  const auto fullest = std::ranges::max_element(
      evaluations, {}, [](const auto& evaluation) { return evaluation.poses.size(); });
  std::vector<DrawnPath> paths{
      {{"reference", Colour::grey, Mark::dashed},
       options.whole_reference ? &*options.whole_reference : &fullest->poses.reference}};
  for (std::size_t i = 0; i < evaluations.size(); ++i) {
    paths.push_back({nth_curve(i, names[i]), &evaluations[i].poses.estimate});
  }
  return paths;
}

/// Where each error lies on the x axis. Several estimates count their time from `start`.
std::vector<double> places_of(const Evaluation<PoseErrors>& evaluation, ErrorAxis axis,
                              double start) {
  if (axis == ErrorAxis::index) return {};
  const bool timed = axis == ErrorAxis::seconds;
  const std::vector<double> of_poses =
      timed ? evaluation.poses.estimate.times : evaluation.poses.reference.path_lengths();
  std::vector<double> places(evaluation.result.size());
  for (std::size_t k = 0; k < places.size(); ++k) {
    places[k] = of_poses[evaluation.result.pose_of(k)] - (timed ? start : 0);
  }
  return places;
}

void add_levels(Panel& panel, const evaluate::Statistics& stats) {
  const Span x = *panel.axes[0].range;
  const auto add = [&](std::string_view name, double value, Colour colour, Mark mark) {
    panel.curves.push_back(
        {fmt::format("{} {:.3g}", name, value), colour, mark, {{x.from, x.to}, {value, value}}});
  };
  add("RMSE", stats.rmse, Colour::ink, Mark::line);
  add("mean", stats.mean, Colour::red, Mark::dashed);
  add("median", stats.median, Colour::ink, Mark::dotted);
}

Panel errors_along(std::span<const Evaluation<PoseErrors>> evaluations,
                   std::span<const DrawnPath> estimates, const std::string& label,
                   const PlotOptions& options) {
  const bool timed = evaluations.front().poses.estimate.timed();
  const ErrorAxis axis = options.error_axis.value_or(timed ? ErrorAxis::seconds : ErrorAxis::index);
  double start = timed ? evaluations.front().poses.estimate.times.front() : 0;
  for (const DrawnPath& estimate : estimates) {
    if (axis != ErrorAxis::seconds) break;
    if (!estimate.poses->timed()) {
      throw Error(estimate.poses->name +
                  ": has no time; use --plot_x_dimension index or distances");
    }
    start = std::min(start, estimate.poses->times.front());
  }
  std::vector<Curve> curves;
  curves.reserve(evaluations.size());
  for (std::size_t i = 0; i < evaluations.size(); ++i) {
    curves.push_back(thinned_curve(estimates[i].style, places_of(evaluations[i], axis, start),
                                   evaluations[i].result.error.values));
  }
  constexpr std::array x_labels{"index", time_axis, "distance along the reference (m)"};
  Panel panel = error_panel(x_labels.at(static_cast<std::size_t>(axis)), label, std::move(curves));
  if (evaluations.size() == 1) {
    panel.curves.front().name.clear();
    add_levels(panel, evaluations.front().result.error.stats);
  }
  return panel;
}

/// For a stretch, each of its poses has its error, up to the end of the stretch before.
std::vector<double> error_of_each_pose(const Evaluation<PoseErrors>& evaluation) {
  const PoseErrors& errors = evaluation.result;
  std::vector<double> values;
  for (std::size_t k = 0; k < errors.size(); ++k) {
    values.resize(std::max(values.size(), errors.pose_of(k) + 1), errors.error.values[k]);
  }
  values.resize(evaluation.poses.size(), errors.error.values.back());
  return values;
}

Span colour_range(const evaluate::ErrorSeries& errors, const PlotOptions& options) {
  Span range{options.colour_min.value_or(errors.stats.min),
             options.colour_max.value_or(errors.stats.max)};
  if (const auto percent = options.colour_max_percentile) {
    if (*percent < 0 || *percent > 100) {
      throw Error("--plot_colormap_max_percentile: give a number from 0 to 100");
    }
    range.to = quantile(errors.values, *percent / 100);
  }
  if (options.colour_min && options.colour_max && *options.colour_min >= *options.colour_max) {
    throw Error("--plot_colormap_min must be below --plot_colormap_max");
  }
  // Errors that differ only by rounding get one colour.
  if (range.to - range.from > 1e-5 * range.to) return range;
  // A bound that the user gave holds, even if all errors lie beyond it.
  if (options.colour_min || range.to <= 0) return {range.from, range.from + 1};
  return {0, range.to};
}

/// A title of error_title() without its details, for which a figure has no room.
std::string metric_of(std::string_view title) {
  return std::string(title.substr(0, title.find_first_of(", ")));
}

Panel statistics_panel(std::span<const io::SavedResult> results, std::span<const Curve> styles) {
  // The last, a sum of squares, has another unit.
  const auto fields = std::span(evaluate::statistic_fields).first<6>();
  const auto count = static_cast<double>(results.size());
  const double width = 0.8 / count;
  std::vector<Curve> curves;
  for (std::size_t i = 0; i < results.size(); ++i) {
    Curve bars{styles[i].name, styles[i].colour, Mark::bars, {{}, {}, {}}};
    for (std::size_t k = 0; k < fields.size(); ++k) {
      bars.columns[0].push_back(static_cast<double>(k) +
                                width * (static_cast<double>(i) - (count - 1) / 2));
      bars.columns[1].push_back(results[i].errors.stats.*fields[k].second);
      bars.columns[2].push_back(0.9 * width);
    }
    curves.push_back(std::move(bars));
  }
  Panel panel = error_panel("", results.front().label, std::move(curves));
  for (const auto& field : fields) panel.axes[0].names.emplace_back(field.first);
  return panel;
}

void add_box(std::vector<Curve>& curves, double x, Colour colour,
             const evaluate::ErrorSeries& errors) {
  const evaluate::Statistics& stats = errors.stats;
  const double lower = quantile(errors.values, 0.25);
  const double upper = quantile(errors.values, 0.75);
  curves.push_back({"", colour, Mark::boxes, {{x}, {lower}, {stats.min}, {stats.max}, {upper}}});
  curves.push_back(
      {"", Colour::ink, Mark::line, {{x - 0.25, x + 0.25}, {stats.median, stats.median}}});
}

}  // namespace

std::vector<Plot> error_plots(std::span<const Evaluation<PoseErrors>> evaluations,
                              const std::string& title, const PlotOptions& options) {
  const PoseErrors& first = evaluations.front().result;
  const std::string label =
      metric_of(title) + (first.unit.empty() ? "" : fmt::format(" ({})", first.unit));
  std::vector<DrawnPath> paths = paths_of(evaluations, options);
  Plot raw{"raw", title, {errors_along(evaluations, std::span(paths).subspan(1), label, options)}};
  const bool alone = evaluations.size() == 1;
  if (alone) {
    paths.back().style.colour = Colour::by_value;
    paths.back().values = error_of_each_pose(evaluations.front());
  }
  Panel map = path_panel(paths, options);
  if (alone) map.colour_bar = PlotAxis{label, colour_range(first.error, options)};
  return {std::move(raw), {"map", "", {std::move(map)}}};
}

std::vector<Plot> drift_plots(std::span<const Evaluation<evaluate::Drift>> evaluations,
                              const PlotOptions& options) {
  const std::vector<DrawnPath> paths = paths_of(evaluations, options);
  const auto by_length = [&](const char* label, double evaluate::DriftRates::* rate, double scale) {
    std::vector<Curve> curves;
    for (std::size_t i = 0; i < evaluations.size(); ++i) {
      Curve curve{paths[i + 1].style.name, paths[i + 1].style.colour, Mark::marked, {{}, {}}};
      for (const evaluate::LengthDrift& drift : evaluations[i].result.lengths) {
        curve.columns[0].push_back(drift.length);
        curve.columns[1].push_back(drift.rates.*rate * scale);
      }
      curves.push_back(std::move(curve));
    }
    return error_panel("segment length (m)", label, std::move(curves));
  };
  using evaluate::DriftRates;
  return {{"translation",
           "",
           {by_length("translation error (%)", &DriftRates::translation_percent, 1)}},
          {"rotation",
           "",
           {by_length("rotation error (deg/100 m)", &DriftRates::rotation_deg_per_m, 100)}},
          {"map", "", {path_panel(paths, options)}}};
}

std::vector<Plot> result_plots(std::span<const io::SavedResult> results,
                               const PlotOptions& options) {
  const std::string& label = results.front().label;
  std::vector<std::string> names;
  Span range;
  bool timed = options.relative_time;
  for (const io::SavedResult& result : results) {
    if (result.label != label) {
      throw Error(
          fmt::format("{} and {} cannot share an axis; draw them apart", label, result.label));
    }
    names.push_back(result.estimate_name);
    range.to = std::max(range.to, result.errors.stats.max);
    timed &= result.seconds.size() == result.errors.values.size();
  }
  std::vector<Curve> styles;
  for (std::string& name : legend_names(std::move(names))) {
    styles.push_back(nth_curve(styles.size(), std::move(name)));
  }

  std::vector<Curve> raw;
  std::vector<Curve> histograms;
  std::vector<Curve> boxes;
  std::vector<std::string> box_names;
  for (std::size_t i = 0; i < results.size(); ++i) {
    const evaluate::ErrorSeries& errors = results[i].errors;
    if (errors.values.empty()) continue;
    const Curve& style = styles[i];
    raw.push_back(
        thinned_curve(style, std::span(results[i].seconds).first(timed ? errors.values.size() : 0),
                      errors.values));
    if (options.markers) raw.back().mark = Mark::marked;
    const Series bins = histogram({}, errors.values, range);
    histograms.push_back({style.name, style.colour, Mark::steps, {bins.x, bins.y}});
    add_box(boxes, static_cast<double>(box_names.size()), style.colour, errors);
    box_names.push_back(style.name);
  }
  std::vector<Plot> plots{{"stats", "", {statistics_panel(results, styles)}}};
  if (raw.empty()) return plots;
  plots.push_back({"histogram", "", {error_panel(label, "share of values (%)", histograms)}});
  plots.push_back({"box_plot", "", {error_panel("", label, boxes)}});
  plots.back().panels[0].axes[0].names = box_names;
  plots.push_back({"raw", "", {error_panel(timed ? time_axis : "index", label, raw)}});
  return plots;
}

}  // namespace trajudge::report
