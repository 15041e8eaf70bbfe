#include "trajudge/evaluate/nees.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "trajudge/base/error.hpp"

namespace trajudge::evaluate {
namespace {

template <class NeesOf>
NeesSeries series_of(const MatchedPoses& poses, std::string_view quantity, const NeesOf& nees_of,
                     Warnings& warnings) {
  NeesSeries series;
  std::vector<double>& values = series.nees.values;
  for (std::size_t i = 0; i < poses.size(); ++i) {
    const std::optional<double> value = nees_of(i);
    if (!value) continue;
    series.poses.push_back(i);
    values.push_back(*value);
  }
  if (values.size() < poses.size()) {
    warnings.add(fmt::format("{}: skipped {} of {} {} covariances that are not positive definite",
                             poses.estimate.name, poses.size() - values.size(), poses.size(),
                             quantity));
  }
  if (values.empty()) return series;
  series.nees.stats = statistics_of(values);
  const auto share = [&](const auto& holds) {
    return static_cast<double>(std::ranges::count_if(values, holds)) /
           static_cast<double>(values.size());
  };
  series.share_below = share([](double value) { return value < NeesSeries::lower_bound; });
  series.share_above = share([](double value) { return value > NeesSeries::upper_bound; });
  return series;
}

}  // namespace

std::optional<double> normalized_error_squared(const Vector3& error, const Matrix3& covariance) {
  // With Σ = L·D·Lᵀ and L·u = e, it is Σ u²/d.
  const auto& [a, b, c] = covariance;
  const double l10 = b.x / a.x;
  const double l20 = c.x / a.x;
  const double d1 = b.y - l10 * b.x;
  const double l21 = (c.y - l20 * b.x) / d1;
  const double d2 = c.z - l20 * c.x - l21 * l21 * d1;
  const double u1 = error.y - l10 * error.x;
  const double u2 = error.z - l20 * error.x - l21 * u1;
  const double sum = error.x * error.x / a.x + u1 * u1 / d1 + u2 * u2 / d2;
  if (a.x > 0 && d1 > 0 && d2 > 0 && std::isfinite(sum)) return sum;
  return std::nullopt;
}

Nees nees(const MatchedPoses& poses, Warnings& warnings) {
  const PoseSeries& reference = poses.reference;
  const PoseSeries& estimate = poses.estimate;
  if (estimate.covariances.size() != poses.size()) {
    throw Error(
        fmt::format("{}: has no covariances; give a table with 12 covariance fields after "
                    "the pose, or a topic of Odometry or PoseWithCovarianceStamped",
                    estimate.name));
  }
  const auto of_position = [&](std::size_t i) {
    return normalized_error_squared(reference.position(i) - estimate.position(i),
                                    estimate.covariances[i].position);
  };
  const auto of_orientation = [&](std::size_t i) {
    return normalized_error_squared(
        so3_log(inverse(estimate.orientation(i)) * reference.orientation(i)),
        estimate.covariances[i].orientation);
  };
  Nees result{series_of(poses, "position", of_position, warnings)};
  if (result.position.poses.empty()) {
    throw Error(
        fmt::format("{}: no covariance of its positions is positive definite", estimate.name));
  }
  if (poses.has_orientations()) {
    result.orientation = series_of(poses, "orientation", of_orientation, warnings);
  }
  return result;
}

}  // namespace trajudge::evaluate
