// The figures of traj.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "report/plots/parts.hpp"

namespace trajudge::report {
namespace {

using Values = std::vector<double>;

/// The x axis that all paths share.
struct Clock {
  bool timed = false;
  double origin = 0;
  std::string label = "index";

  Values places(const PoseSeries& poses) const {
    Values times = timed ? poses.times : Values();
    for (double& time : times) time -= origin;
    return times;
  }
};

/// The reference comes first among `paths`.
Clock clock_of(std::span<const DrawnPath> paths, bool relative) {
  if (!std::ranges::all_of(paths, [](const DrawnPath& path) { return path.poses->timed(); })) {
    return {};
  }
  const double start = paths.front().poses->times.front();
  if (relative) return {true, start, time_axis};
  // Ticks with all the digits of a date would run into each other.
  if (std::abs(start) < 1e4) return {true, 0, time_axis};
  const double origin = 100 * std::floor(start / 100);
  return {true, origin, fmt::format("time (s) after {:.0f}", origin)};
}

/// In degrees: about the fixed x, y and z axes, in that order.
Values euler_angles(const PoseSeries& poses, std::size_t axis) {
  Values angles(poses.size());
  for (std::size_t i = 0; i < angles.size(); ++i) {
    const double x = poses.qx[i];
    const double y = poses.qy[i];
    const double z = poses.qz[i];
    const double w = poses.qw[i];
    if (axis == 0) angles[i] = std::atan2(2 * (w * x + y * z), 1 - 2 * (x * x + y * y));
    if (axis == 1) angles[i] = std::asin(std::clamp(2 * (w * y - z * x), -1.0, 1.0));
    if (axis == 2) angles[i] = std::atan2(2 * (w * z + x * y), 1 - 2 * (y * y + z * z));
    angles[i] *= 180 / std::numbers::pi;
  }
  return angles;
}

Values speeds(const PoseSeries& poses) {
  Values values = poses.step_lengths();
  for (std::size_t i = 0; i < values.size(); ++i) {
    const double time = i > 0 ? poses.times[i] - poses.times[i - 1] : 0;
    values[i] = time > 0 ? values[i] / time : std::nan("");
  }
  return values;
}

}  // namespace

std::vector<Plot> path_plots(std::span<const evaluate::SummarizedPath> paths,
                             const PlotOptions& options) {
  std::vector<std::string> names;
  for (const evaluate::SummarizedPath& path : paths) names.push_back(path.poses.name);
  names = legend_names(std::move(names));
  std::vector<DrawnPath> drawn;
  std::size_t estimates = 0;
  for (std::size_t i = 0; i < paths.size(); ++i) {
    if (paths[i].is_reference) {
      drawn.insert(drawn.begin(), {{names[i], Colour::grey, Mark::dashed}, &paths[i].poses});
    } else {
      drawn.push_back({nth_curve(estimates++, names[i]), &paths[i].poses});
    }
  }

  const Clock clock = clock_of(drawn, options.relative_time);
  const auto panel = [&](const char* label, FunctionRef<Values(const PoseSeries&)> values_of) {
    std::vector<Curve> curves;
    for (const DrawnPath& path : drawn) {
      const Values values = values_of(*path.poses);
      if (!values.empty())
        curves.push_back(thinned_curve(path.style, clock.places(*path.poses), values));
    }
    return chart_panel(clock.label, label, std::move(curves));
  };
  const auto angle = [&](const char* label, std::size_t axis) {
    return panel(label, [axis](const PoseSeries& poses) {
      return poses.has_orientations ? euler_angles(poses, axis) : Values();
    });
  };

  std::vector<Plot> plots{{"xyz",
                           "",
                           {panel("x (m)", [](const PoseSeries& poses) { return poses.x; }),
                            panel("y (m)", [](const PoseSeries& poses) { return poses.y; }),
                            panel("z (m)", [](const PoseSeries& poses) { return poses.z; })}}};
  if (std::ranges::any_of(drawn, [](const auto& path) { return path.poses->has_orientations; })) {
    plots.push_back(
        {"rpy", "", {angle("roll (deg)", 0), angle("pitch (deg)", 1), angle("yaw (deg)", 2)}});
  }
  if (clock.timed) {
    plots.push_back({"speeds", "", {panel("speed (m/s)", [](const PoseSeries& poses) {
                       return speeds(poses);
                     })}});
  }
  plots.push_back({"trajectories", "", {path_panel(drawn, options)}});
  return plots;
}

}  // namespace trajudge::report
