#include "trajudge/evaluate/nees.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "trajudge/base/error.hpp"

namespace trajudge::evaluate {
namespace {

/// Whether it neither rises nor tilts.
bool is_planar(const PoseSeries& poses) {
  constexpr double rounding = 1e-6;
  const auto small = [](double value) { return std::abs(value) < rounding; };
  const auto [lowest, highest] = std::ranges::minmax(poses.z);
  return small(highest - lowest) && std::ranges::all_of(poses.qx, small) &&
         std::ranges::all_of(poses.qy, small);
}

template <class NeesOf>
NeesSeries values_of(std::size_t count, int degrees, const NeesOf& nees_of) {
  NeesSeries series{.degrees = degrees};
  for (std::size_t i = 0; i < count; ++i) {
    const std::optional<double> value = nees_of(i);
    if (!value) continue;
    series.poses.push_back(i);
    series.nees.values.push_back(*value);
  }
  if (!series.poses.empty()) series.nees.stats = statistics_of(series.nees.values);
  return series;
}

/// Filters in the plane give the other axes a variance of 0, or one so large that they add nothing.
NeesSeries fitting(NeesSeries in_space, NeesSeries in_plane) {
  if (in_plane.poses.size() > in_space.poses.size()) return in_plane;
  if (in_space.nees.stats.mean <= 1.01 * in_plane.nees.stats.mean) {
    in_space.degrees = in_plane.degrees;
  }
  return in_space;
}

void finish(NeesSeries& series, const MatchedPoses& poses, std::string_view quantity,
            Warnings& warnings) {
  const std::vector<double>& values = series.nees.values;
  if (values.size() < poses.size()) {
    warnings.add(fmt::format("{}: skipped {} of {} {} covariances that are not positive definite",
                             poses.estimate.name, poses.size() - values.size(), poses.size(),
                             quantity));
  }
  if (values.empty()) return;
  const auto share = [&](const auto& holds) {
    return static_cast<double>(std::ranges::count_if(values, holds)) /
           static_cast<double>(values.size());
  };
  series.share_below = share([&](double value) { return value < series.lower_bound(); });
  series.share_above = share([&](double value) { return value > series.upper_bound(); });
}

}  // namespace

double NeesSeries::lower_bound() const {
  return std::array{0.0009820691, 0.0506356160, 0.2157952826}.at(degrees - 1);
}

double NeesSeries::upper_bound() const {
  return std::array{5.0238861873, 7.3777589082, 9.3484036045}.at(degrees - 1);
}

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
  const bool planar = is_planar(estimate);
  const auto offset = [&](std::size_t i) { return reference.position(i) - estimate.position(i); };
  Nees result{values_of(poses.size(), 3, [&](std::size_t i) {
    return normalized_error_squared(offset(i), estimate.covariances[i].position);
  })};
  const auto of_x_and_y = [&](std::size_t i) {
    const Vector3 error = offset(i);
    const auto& [a, b, c] = estimate.covariances[i].position;
    return normalized_error_squared({error.x, error.y, 0},
                                    {{a.x, a.y, 0}, {b.x, b.y, 0}, {0, 0, 1}});
  };
  if (planar) {
    result.position = fitting(std::move(result.position), values_of(poses.size(), 2, of_x_and_y));
  }
  finish(result.position, poses, "position", warnings);
  if (result.position.poses.empty()) {
    throw Error(
        fmt::format("{}: no covariance of its positions is positive definite", estimate.name));
  }
  if (!poses.has_orientations()) return result;

  const auto turn = [&](std::size_t i) {
    return so3_log(inverse(estimate.orientation(i)) * reference.orientation(i));
  };
  result.orientation = values_of(poses.size(), 3, [&](std::size_t i) {
    return normalized_error_squared(turn(i), estimate.covariances[i].orientation);
  });
  const auto of_yaw = [&](std::size_t i) {
    return normalized_error_squared(
        {0, 0, turn(i).z}, {{1, 0, 0}, {0, 1, 0}, {0, 0, estimate.covariances[i].orientation.z.z}});
  };
  if (planar) {
    result.orientation = fitting(std::move(result.orientation), values_of(poses.size(), 1, of_yaw));
  }
  finish(result.orientation, poses, "orientation", warnings);
  return result;
}

}  // namespace trajudge::evaluate
