#pragma once

#include <cmath>

#include "trajudge/geometry/vector3.hpp"

namespace trajudge {

/// A rotation as a unit quaternion with Hamilton's product. q and −q are the same rotation, and
/// every function here gives the same result for both.
template <class S>
struct BasicQuaternion {
  S x{0};
  S y{0};
  S z{0};
  S w{1};

  TRAJUDGE_FORMULA BasicVector3<S> vector() const { return {x, y, z}; }
  friend bool operator==(const BasicQuaternion&, const BasicQuaternion&) = default;
};
using Quaternion = BasicQuaternion<double>;

template <class S>
TRAJUDGE_FORMULA S dot(const BasicQuaternion<S>& a, const BasicQuaternion<S>& b) {
  return dot(a.vector(), b.vector()) + a.w * b.w;
}

template <class S>
TRAJUDGE_FORMULA BasicQuaternion<S> scaled(const BasicQuaternion<S>& q, const S& scale) {
  return {scale * q.x, scale * q.y, scale * q.z, scale * q.w};
}

/// `q` must not be zero.
template <class S>
TRAJUDGE_FORMULA BasicQuaternion<S> normalized(const BasicQuaternion<S>& q) {
  using std::sqrt;
  return scaled(q, S{1} / sqrt(dot(q, q)));
}

template <class S>
TRAJUDGE_FORMULA BasicQuaternion<S> inverse(const BasicQuaternion<S>& q) {
  return {-q.x, -q.y, -q.z, q.w};
}

template <class S>
TRAJUDGE_FORMULA BasicQuaternion<S> operator*(const BasicQuaternion<S>& a,
                                              const BasicQuaternion<S>& b) {
  const auto v = (a.w * b.vector() + b.w * a.vector()) + cross(a.vector(), b.vector());
  return {v.x, v.y, v.z, a.w * b.w - dot(a.vector(), b.vector())};
}

/// `point`, rotated.
template <class S>
TRAJUDGE_FORMULA BasicVector3<S> operator*(const BasicQuaternion<S>& q,
                                           const BasicVector3<S>& point) {
  const auto twice = S{2} * cross(q.vector(), point);
  return point + q.w * twice + cross(q.vector(), twice);
}

template <class S>
TRAJUDGE_FORMULA BasicMatrix3<S> to_matrix(const BasicQuaternion<S>& q) {
  const auto [x, y, z] = S{2} * q.vector();
  return {{S{1} - (y * q.y + z * q.z), x * q.y - z * q.w, x * q.z + y * q.w},
          {x * q.y + z * q.w, S{1} - (x * q.x + z * q.z), y * q.z - x * q.w},
          {x * q.z - y * q.w, y * q.z + x * q.w, S{1} - (x * q.x + y * q.y)}};
}

/// Accurate at every angle, and of unit length even if `rotation` was rounded to a few digits.
Quaternion to_quaternion(const Matrix3& rotation);

/// How far `q` turns, within [0, π] and accurate at both ends. `q` need not be of unit length.
template <class S>
TRAJUDGE_FORMULA S rotation_angle(const BasicQuaternion<S>& q) {
  using std::abs, std::atan2;
  return S{2} * atan2(norm(q.vector()), abs(q.w));
}

/// The orientation error: the angle of the shortest turn from `a` to `b`, within [0, π].
template <class S>
TRAJUDGE_FORMULA S geodesic_angle(const BasicQuaternion<S>& a, const BasicQuaternion<S>& b) {
  return rotation_angle(inverse(a) * b);
}

double geodesic_angle(const Matrix3& a, const Matrix3& b);

namespace detail {

/// Below this angle, series take the place of closed forms that would cancel.
inline constexpr double series_angle = 0.25;
/// Below this size, sin x and tan x equal x to the last bit.
inline constexpr double linear_angle = 1e-8;

/// first + rest[0]·u + rest[1]·u² + …
template <class S, class... Rest>
TRAJUDGE_FORMULA S polynomial(const S& u, double first, Rest... rest) {
  if constexpr (sizeof...(rest) == 0) {
    return S{first};
  } else {
    return S{first} + u * polynomial(u, rest...);
  }
}

/// Exp(φ), with what SE(3) needs of its derivation.
template <class S>
struct RotationExp {
  BasicQuaternion<S> rotation;
  S angle;
  S scale;  ///< sin(θ/2)/θ
};

template <class S>
TRAJUDGE_FORMULA RotationExp<S> rotation_exp(const BasicVector3<S>& phi) {
  using std::cos, std::sin;
  const S angle = norm(phi);
  const S half = S{0.5} * angle;
  const S scale = select(angle < S{linear_angle}, S{0.5}, sin(half) / angle);
  return {{scale * phi.x, scale * phi.y, scale * phi.z, cos(half)}, angle, scale};
}

/// Log(q), with the coefficients of SE(3)'s logarithm and of the Jacobians.
template <class S>
struct RotationLog {
  BasicVector3<S> phi;
  S c;  ///< (1 − (θ/2)·cot(θ/2))/θ²
  S d;  ///< c′(θ)/θ
};

template <class S>
TRAJUDGE_FORMULA RotationLog<S> rotation_log(const BasicQuaternion<S>& q) {
  using std::abs, std::atan2;
  const S zero{0};
  // At exactly half a turn w is 0, and the first nonzero entry of the axis is made positive.
  const S leading =
      select(q.w == zero, select(q.x == zero, select(q.y == zero, q.z, q.y), q.x), q.w);
  const S w = abs(q.w);
  const S sine = norm(q.vector());
  const S angle = S{2} * atan2(sine, w);
  const auto linear = sine < S{linear_angle};
  const S k = select(linear, S{2}, angle) / select(linear, w, sine);

  const S u = angle * angle;
  const S per_u = S{1} / u;
  const S c = (S{1} - S{0.5} * k * w) * per_u;
  const S d = (S{0.25} - S{3} * c) * per_u + c * c;
  const S c_series = polynomial(u, 1.0 / 12, 1.0 / 720, 1.0 / 30240, 1.0 / 1209600, 1.0 / 47900160);
  const S d_series =
      polynomial(u, 1.0 / 360, 1.0 / 7560, 1.0 / 201600, 1.0 / 5987520, 691.0 / 130767436800);
  const auto small = angle < S{series_angle};
  return {select(leading < zero, -k, k) * q.vector(), select(small, c_series, c),
          select(small, d_series, d)};
}

/// [a]×[b]× + [b]×[a]× + [skew]× + diagonal·I
template <class S>
TRAJUDGE_FORMULA BasicMatrix3<S> cross_products(const BasicVector3<S>& a, const BasicVector3<S>& b,
                                                const BasicVector3<S>& skew, const S& diagonal) {
  const BasicVector3<S> same{S{2} * a.x * b.x, S{2} * a.y * b.y, S{2} * a.z * b.z};
  const S xy = a.x * b.y + a.y * b.x;
  const S xz = a.x * b.z + a.z * b.x;
  const S yz = a.y * b.z + a.z * b.y;
  return {{diagonal - (same.y + same.z), xy - skew.z, xz + skew.y},
          {xy + skew.z, diagonal - (same.x + same.z), yz - skew.x},
          {xz - skew.y, yz + skew.x, diagonal - (same.x + same.y)}};
}

/// I + ½Φ + cΦ², with Φ = [φ]×.
template <class S>
TRAJUDGE_FORMULA BasicMatrix3<S> right_jacobian(const RotationLog<S>& log) {
  const auto half = S{0.5} * log.phi;
  return cross_products(log.c * log.phi, half, half, S{1});
}

}  // namespace detail

/// The turn about `phi` by its length, in radians.
template <class S>
TRAJUDGE_FORMULA BasicQuaternion<S> so3_exp(const BasicVector3<S>& phi) {
  return detail::rotation_exp(phi).rotation;
}

/// The rotation vector of `q`, at most π long. It changes sign as the angle passes π.
template <class S>
TRAJUDGE_FORMULA BasicVector3<S> so3_log(const BasicQuaternion<S>& q) {
  return detail::rotation_log(q).phi;
}

/// J in Log(q·Exp δ) ≈ Log q + J·δ. Its transpose belongs to Log(Exp δ·q).
template <class S>
TRAJUDGE_FORMULA BasicMatrix3<S> so3_log_jacobian(const BasicQuaternion<S>& q) {
  return detail::right_jacobian(detail::rotation_log(q));
}

}  // namespace trajudge
