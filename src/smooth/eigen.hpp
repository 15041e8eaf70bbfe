// Twists and weights as Eigen's types.
#pragma once

#include <Eigen/Core>
#include <span>
#include <string_view>

#include "trajudge/geometry/se3.hpp"

namespace trajudge::smooth {

using Vector6 = Eigen::Matrix<double, 6, 1>;
using Matrix6 = Eigen::Matrix<double, 6, 6>;

inline Vector6 to_eigen(const std::array<double, 6>& values) { return Vector6(values.data()); }
inline Vector6 to_eigen(const Twist& twist) { return to_eigen(twist.to_array()); }
inline Twist to_twist(const Vector6& v) { return {{v[0], v[1], v[2]}, {v[3], v[4], v[5]}}; }

inline Matrix6 to_eigen(const TwistMatrix& matrix) {
  const auto rows = matrix.to_rows();
  Matrix6 dense;
  for (int i = 0; i < 6; ++i) dense.row(i) = to_eigen(rows[i]);
  return dense;
}

/// `values`, or `count` copies if there is only one. Throws Error for any other number.
Eigen::VectorXd broadcast(std::span<const double> values, Eigen::Index count,
                          std::string_view name);

}  // namespace trajudge::smooth
