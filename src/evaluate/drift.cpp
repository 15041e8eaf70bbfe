#include "trajudge/evaluate/drift.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "evaluate/units.hpp"
#include "trajudge/base/error.hpp"

namespace trajudge::evaluate {
namespace {

std::vector<double> lengths_for(const DriftOptions& options, double path_length) {
  std::vector<double> lengths = options.lengths;
  if (!std::ranges::all_of(lengths, [](double length) { return length > 0; })) {
    throw Error("--lengths: each must be above 0");
  }
  if (lengths.empty() && !options.subtrajectories) return {100, 200, 300, 400, 500, 600, 700, 800};
  if (lengths.empty()) {
    for (const double percent : {10, 20, 30, 40, 50}) {
      lengths.push_back(std::max(1.0, std::floor(path_length * percent)) / 100);
    }
  }
  std::ranges::sort(lengths);
  lengths.erase(std::ranges::unique(lengths).begin(), lengths.end());
  return lengths;
}

/// Segments start at every tenth frame, so that a missing frame does not move the later ones.
std::vector<IndexPair> kitti_segments(const PoseSeries& reference,
                                      std::span<const double> travelled, double length) {
  std::vector<IndexPair> segments;
  for (std::size_t i = 0, j = 0; i < travelled.size(); ++i) {
    if (reference.timed() ? i % 10 != 0 : reference.frames[i] % 10 != 0) continue;
    while (j < travelled.size() && travelled[j] <= travelled[i] + length) ++j;
    if (j < travelled.size()) segments.push_back(IndexPair::of(i, j));
  }
  return segments;
}

/// Splits each rotation error, seen in the world frame, into yaw and tilt.
void add_yaw_and_gravity(const MatchedPoses& poses, LengthDrift& drift) {
  std::vector<double> yaw;
  std::vector<double> gravity;
  const auto& axes = drift.errors.axes;
  for (std::size_t k = 0; k < drift.errors.size(); ++k) {
    const Quaternion end = poses.estimate.orientation(drift.errors.pose_of(k));
    const Matrix3 r = to_matrix(so3_exp(end * Vector3{axes[3][k], axes[4][k], axes[5][k]}));
    const double pitch = std::atan2(-r.z.x, std::hypot(r.x.x, r.y.x));
    yaw.push_back(std::abs(std::atan2(r.y.x, r.x.x)) * degrees_per_radian);
    gravity.push_back(std::hypot(pitch, std::atan2(r.z.y, r.z.z)) * degrees_per_radian);
  }
  drift.yaw_deg = statistics_of(yaw);
  drift.gravity_deg = statistics_of(gravity);
}

}  // namespace

Drift drift(const MatchedPoses& poses, const DriftOptions& options) {
  poses.require_orientations("drift");
  const std::vector<double> travelled = poses.reference.path_lengths();
  const std::vector<double> lengths = lengths_for(options, travelled.back());
  Drift result;
  DriftRates& overall = result.overall;
  for (const double length : lengths) {
    std::vector<IndexPair> segments =
        options.subtrajectories
            ? select_pairs(poses.reference, {length, DeltaUnit::metres, true, 0.2})
            : kitti_segments(poses.reference, travelled, length);
    if (segments.size() < (options.subtrajectories ? 2 : 1)) continue;
    LengthDrift& one = result.lengths.emplace_back();
    one.length = length;
    one.errors =
        relative_errors(poses, std::move(segments), {.keep_axes = options.subtrajectories});
    one.rates = {one.errors.size(), 100 * one.errors.error.stats.mean / length,
                 one.errors.rotation_deg.stats.mean / length};
    if (options.subtrajectories) add_yaw_and_gravity(poses, one);
    const auto weight = static_cast<double>(one.rates.segments);
    overall.segments += one.rates.segments;
    overall.translation_percent += weight * one.rates.translation_percent;
    overall.rotation_deg_per_m += weight * one.rates.rotation_deg_per_m;
  }
  if (overall.segments == 0) {
    throw Error(
        fmt::format("{}: the matched path of {:.4g} m has no segments of {:g} m; give "
                    "other --lengths{}",
                    poses.reference.name, travelled.back(), lengths.front(),
                    options.subtrajectories ? "" : ", or --subtrajectories"));
  }
  overall.translation_percent /= static_cast<double>(overall.segments);
  overall.rotation_deg_per_m /= static_cast<double>(overall.segments);
  return result;
}

}  // namespace trajudge::evaluate
