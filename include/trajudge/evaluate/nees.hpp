#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "trajudge/evaluate/pose_error.hpp"

namespace trajudge::evaluate {

/// eᵀ·Σ⁻¹·e. Empty unless `covariance` is positive definite.
std::optional<double> normalized_error_squared(const Vector3& error, const Matrix3& covariance);

/// The normalised estimation error squared of three degrees of freedom. A filter that knows its
/// own uncertainty averages 3.
struct NeesSeries {
  /// The 2.5 % and 97.5 % points of χ² with 3 degrees of freedom.
  static constexpr double lower_bound = 0.2157952826;
  static constexpr double upper_bound = 9.3484036045;

  std::vector<std::size_t> poses;  ///< The matched poses whose covariance is positive definite.
  ErrorSeries nees;
  /// The shares of the values below and above the central 95 % of χ² with 3 degrees of freedom.
  double share_below = 0;
  double share_above = 0;
};

struct Nees {
  NeesSeries position;
  NeesSeries orientation;  ///< May be empty.
};

/// Match with `move_reference`, so that the covariances keep their frame. Throws Error if the
/// estimate has no usable covariance of its position.
Nees nees(const MatchedPoses& poses, Warnings& warnings);

}  // namespace trajudge::evaluate
