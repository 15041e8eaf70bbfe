#include "trajudge/geometry/so3.hpp"

#include <algorithm>

namespace trajudge {

Quaternion to_quaternion(const Matrix3& rotation) {
  const auto& [x, y, z] = rotation;
  // Each line is the quaternion times one of its own entries; the largest entry keeps most digits.
  const double trace = x.x + y.y + z.z;
  const double largest = std::max({x.x, y.y, z.z, trace});
  Quaternion q{z.y - y.z, x.z - z.x, y.x - x.y, 1 + trace};
  if (largest == x.x) {
    q = {1 - trace + 2 * x.x, x.y + y.x, x.z + z.x, q.x};
  } else if (largest == y.y) {
    q = {x.y + y.x, 1 - trace + 2 * y.y, y.z + z.y, q.y};
  } else if (largest == z.z) {
    q = {x.z + z.x, y.z + z.y, 1 - trace + 2 * z.z, q.z};
  }
  return normalized(q);
}

double geodesic_angle(const Matrix3& a, const Matrix3& b) {
  return rotation_angle(to_quaternion(transposed(a) * b));
}

}  // namespace trajudge
