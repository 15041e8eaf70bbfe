#pragma once

#include <optional>

#include "trajudge/geometry/so3.hpp"

namespace trajudge::io {

/// The rotation nearest to a matrix that was written with few digits. Empty if it is no rotation.
inline std::optional<Quaternion> nearest_rotation(Matrix3 m) {
  if (!(dot(m.x, cross(m.y, m.z)) > 0)) return std::nullopt;
  // Each Newton-Schulz step squares the distance from the orthogonal factor of m.
  for (;;) {
    const Matrix3 gram = m * transposed(m);
    const Matrix3 identity = Matrix3::diagonal(1);
    const Matrix3 gap{identity.x - gram.x, identity.y - gram.y, identity.z - gram.z};
    const double square = dot(gap.x, gap.x) + dot(gap.y, gap.y) + dot(gap.z, gap.z);
    if (!(square < 0.05 * 0.05)) return std::nullopt;
    const Matrix3 step = gap * m;
    m = {m.x + 0.5 * step.x, m.y + 0.5 * step.y, m.z + 0.5 * step.z};
    if (square < 1e-16) return to_quaternion(m);
  }
}

/// The matrix whose entry number k, counted row by row, is `entry(k)`.
template <class Entry>
Matrix3 matrix_of(const Entry& entry) {
  return {{entry(0), entry(1), entry(2)},
          {entry(3), entry(4), entry(5)},
          {entry(6), entry(7), entry(8)}};
}

}  // namespace trajudge::io
