#pragma once

#include <span>
#include <string>
#include <vector>

#include "trajudge/report/evaluation_plots.hpp"

// What the figures of several commands need.
namespace trajudge::report {

/// Names short enough for a legend: without the folders that all share, and cut in the middle.
std::vector<std::string> legend_names(std::vector<std::string> names);

/// The look of the `index`th of several equals. When the colours run out, the stroke changes.
Curve nth_curve(std::size_t index, std::string name);

/// `style` with these points, thinned so that every peak stays. Without `x` it counts them.
Curve thinned_curve(Curve style, std::span<const double> x, std::span<const double> y);

/// A panel of curves over one x axis. It has room above and below a constant.
Panel chart_panel(std::string x_label, std::string y_label, std::vector<Curve> curves);

/// The value below which that share of `values` lies.
double quantile(std::vector<double> values, double share);

/// A path to be drawn.
struct DrawnPath {
  Curve style;
  const PoseSeries* poses = nullptr;
  std::vector<double> values;  ///< For Colour::by_value: one for each pose.
};

/// Paths at equal scales, over the map of `options` if it has one.
Panel path_panel(std::span<const DrawnPath> paths, const PlotOptions& options);

}  // namespace trajudge::report
