#include "trajudge/evaluate/summary.hpp"

#include <numeric>

namespace trajudge::evaluate {

PathSummary summarize(const PoseSeries& poses) {
  const std::vector<double> steps = poses.step_lengths();
  PathSummary summary{.length = std::accumulate(steps.begin(), steps.end(), 0.0)};
  if (!poses.timed()) return summary;
  summary.duration = to_seconds(poses.stamp(poses.size() - 1) - poses.stamp(0));
  std::vector<double> periods;
  std::vector<double> speeds;
  periods.reserve(poses.size());
  speeds.reserve(poses.size());
  for (std::size_t i = 1; i < poses.size(); ++i) {
    periods.push_back(to_seconds(poses.stamp(i) - poses.stamp(i - 1)));
    if (periods.back() > 0) speeds.push_back(steps[i] / periods.back());
  }
  summary.repeated_stamps = periods.size() - speeds.size();
  if (!periods.empty()) summary.periods = statistics_of(periods);
  if (!speeds.empty()) summary.speeds = statistics_of(speeds);
  return summary;
}

}  // namespace trajudge::evaluate
