#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "trajudge/evaluate/pose_error.hpp"

namespace trajudge::evaluate {

/// eᵀ·Σ⁻¹·e. Empty unless `covariance` is positive definite.
std::optional<double> normalized_error_squared(const Vector3& error, const Matrix3& covariance);

/// The normalised estimation error squared. A filter that knows its own uncertainty averages
/// `degrees`.
struct NeesSeries {
  std::vector<std::size_t> poses;  ///< The matched poses whose covariance is positive definite.
  ErrorSeries nees;
  /// The shares of the values below and above the central 95 % of χ².
  double share_below = 0;
  double share_above = 0;
  int degrees = 3;  ///< Of freedom. A filter in the plane has 2 of position and 1 of orientation.

  /// The 2.5 % and 97.5 % points of χ².
  double lower_bound() const;
  double upper_bound() const;
};

struct Nees {
  NeesSeries position;
  NeesSeries orientation;  ///< May be empty.
};

/// Match with `move_reference`, so that the covariances keep their frame. Throws Error if the
/// estimate has no usable covariance of its position.
Nees nees(const MatchedPoses& poses, Warnings& warnings);

}  // namespace trajudge::evaluate
