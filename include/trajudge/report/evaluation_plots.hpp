#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "trajudge/critics/costmap.hpp"
#include "trajudge/evaluate/drift.hpp"
#include "trajudge/evaluate/summary.hpp"
#include "trajudge/io/evo_files.hpp"
#include "trajudge/report/plot.hpp"

namespace trajudge::report {

enum class ErrorAxis : std::uint8_t { index, seconds, distances };

struct PlotOptions {
  std::string axes;  ///< Of paths, such as "xz" or "xyz". Empty for the two that they span most.
  std::optional<ErrorAxis> error_axis;  ///< By default seconds, if the poses have time.
  std::optional<double> colour_min;
  std::optional<double> colour_max;
  std::optional<double> colour_max_percentile;  ///< It replaces `colour_max`.
  bool relative_time = false;
  bool markers = false;
  std::optional<PoseSeries> whole_reference;  ///< Drawn instead of the matched poses.
  std::optional<critics::Map> map;            ///< Drawn under the paths, in the x-y plane.
};

/// "raw" and "map".
std::vector<Plot> error_plots(
    std::span<const evaluate::Evaluation<evaluate::PoseErrors>> evaluations,
    const std::string& title, const PlotOptions& options);

/// "translation", "rotation" and "map".
std::vector<Plot> drift_plots(std::span<const evaluate::Evaluation<evaluate::Drift>> evaluations,
                              const PlotOptions& options);

/// "xyz", "rpy" if there are orientations, "speeds" if there is time, and "trajectories".
std::vector<Plot> path_plots(std::span<const evaluate::SummarizedPath> paths,
                             const PlotOptions& options);

/// "stats", and of the results that have their values "raw", "histogram" and "box_plot".
/// Throws Error if the results are of different quantities.
std::vector<Plot> result_plots(std::span<const io::SavedResult> results,
                               const PlotOptions& options);

}  // namespace trajudge::report
