#pragma once

#include <array>

#include "trajudge/geometry/so3.hpp"

// Throughout the library a twist has its translation first, and a pose is perturbed on the right:
// T ← T·Exp(δ).

namespace trajudge {

/// A rigid motion. As T_world_body it maps body coordinates to world coordinates.
template <class S>
struct BasicPose {
  BasicVector3<S> translation;  ///< m
  BasicQuaternion<S> rotation;

  friend bool operator==(const BasicPose&, const BasicPose&) = default;
};
using Pose = BasicPose<double>;

/// An element (ρ, φ) of the tangent space of SE(3).
template <class S>
struct BasicTwist {
  BasicVector3<S> translation;  ///< ρ, in m
  BasicVector3<S> rotation;     ///< φ, in rad

  TRAJUDGE_FORMULA static BasicTwist from_array(const std::array<S, 6>& values) {
    return {{values[0], values[1], values[2]}, {values[3], values[4], values[5]}};
  }
  TRAJUDGE_FORMULA std::array<S, 6> to_array() const {
    return {translation.x, translation.y, translation.z, rotation.x, rotation.y, rotation.z};
  }
};
using Twist = BasicTwist<double>;

/// The 6×6 matrix [diagonal corner; 0 diagonal]: the form of adjoints and of log Jacobians.
template <class S>
struct BasicTwistMatrix {
  BasicMatrix3<S> diagonal;
  BasicMatrix3<S> corner;

  TRAJUDGE_FORMULA std::array<std::array<S, 6>, 6> to_rows() const {
    using Row = BasicTwist<S>;
    const BasicVector3<S> zero{S{0}, S{0}, S{0}};
    return {Row{diagonal.x, corner.x}.to_array(), Row{diagonal.y, corner.y}.to_array(),
            Row{diagonal.z, corner.z}.to_array(), Row{zero, diagonal.x}.to_array(),
            Row{zero, diagonal.y}.to_array(),     Row{zero, diagonal.z}.to_array()};
  }
};
using TwistMatrix = BasicTwistMatrix<double>;

template <class S>
TRAJUDGE_FORMULA BasicVector3<S> operator*(const BasicPose<S>& pose, const BasicVector3<S>& point) {
  return pose.rotation * point + pose.translation;
}

template <class S>
TRAJUDGE_FORMULA BasicPose<S> operator*(const BasicPose<S>& a, const BasicPose<S>& b) {
  return {a * b.translation, a.rotation * b.rotation};
}

template <class S>
TRAJUDGE_FORMULA BasicPose<S> inverse(const BasicPose<S>& pose) {
  const auto back = inverse(pose.rotation);
  return {-(back * pose.translation), back};
}

/// from⁻¹·to. It subtracts first, so it keeps its digits far from the origin.
template <class S>
TRAJUDGE_FORMULA BasicPose<S> between(const BasicPose<S>& from, const BasicPose<S>& to) {
  const auto back = inverse(from.rotation);
  return {back * (to.translation - from.translation), back * to.rotation};
}

template <class S>
TRAJUDGE_FORMULA BasicTwist<S> operator*(const BasicTwistMatrix<S>& m, const BasicTwist<S>& v) {
  return {m.diagonal * v.translation + m.corner * v.rotation, m.diagonal * v.rotation};
}

/// Ad(T), for which T·Exp(δ) = Exp(Ad(T)·δ)·T.
template <class S>
TRAJUDGE_FORMULA BasicTwistMatrix<S> adjoint(const BasicPose<S>& pose) {
  const auto rotation = to_matrix(pose.rotation);
  return {rotation, cross_matrix(pose.translation) * rotation};
}

template <class S>
TRAJUDGE_FORMULA BasicPose<S> se3_exp(const BasicTwist<S>& twist) {
  const auto& [rho, phi] = twist;
  const auto [rotation, angle, scale] = detail::rotation_exp(phi);
  const S u = angle * angle;
  // (θ − sin θ)/θ³
  const S b =
      select(angle < S{detail::series_angle},
             detail::polynomial(u, 1.0 / 6, -1.0 / 120, 1.0 / 5040, -1.0 / 362880, 1.0 / 39916800),
             (S{1} - S{2} * scale * rotation.w) / u);
  const auto turned = cross(phi, rho);
  return {rho + (S{2} * scale * scale) * turned + b * cross(phi, turned), rotation};
}

/// ξ = Log T with its Jacobians.
template <class S>
struct BasicPoseLog {
  BasicTwist<S> twist;
  BasicTwistMatrix<S> right;  ///< Log(T·Exp δ) ≈ ξ + right·δ

  /// Log(Exp δ·T) ≈ ξ + left·δ
  TRAJUDGE_FORMULA BasicTwistMatrix<S> left() const {
    return {transposed(right.diagonal), transposed(right.corner)};
  }
};
using PoseLog = BasicPoseLog<double>;

namespace detail {

template <class S>
TRAJUDGE_FORMULA BasicPoseLog<S> pose_log(const BasicVector3<S>& translation,
                                          const RotationLog<S>& log) {
  const auto& phi = log.phi;
  const auto turned = cross(phi, translation);
  const auto rho = translation - S{0.5} * turned + log.c * cross(phi, turned);
  // c(ΦP + PΦ) + d(φ·ρ)Φ² + ½P, with P = [ρ]×
  const auto partner = log.c * rho + (S{0.5} * log.d * dot(phi, rho)) * phi;
  const auto corner = cross_products(phi, partner, S{0.5} * rho, S{0});
  return {{rho, phi}, {right_jacobian(log), corner}};
}

}  // namespace detail

/// At exactly half a turn the Jacobians are those of the branch that the logarithm took.
template <class S>
TRAJUDGE_FORMULA BasicPoseLog<S> se3_log_with_jacobian(const BasicPose<S>& pose) {
  return detail::pose_log(pose.translation, detail::rotation_log(pose.rotation));
}

/// The twist whose exponential is `pose`, turning by at most π.
template <class S>
TRAJUDGE_FORMULA BasicTwist<S> se3_log(const BasicPose<S>& pose) {
  // Once inlined, the Jacobian is not computed.
  return se3_log_with_jacobian(pose).twist;
}

}  // namespace trajudge
