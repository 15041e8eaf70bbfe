#include "trajudge/evaluate/alignment.hpp"

#include <fmt/format.h>

#include <Eigen/SVD>
#include <algorithm>
#include <cmath>
#include <numbers>

#include "trajudge/base/error.hpp"

namespace trajudge::evaluate {
namespace {

// Bounds on σ₂/σ₁, which is the square of a path's width over its length.
constexpr double straight_ratio = 1e-6;
constexpr double nearly_straight_ratio = 1e-4;

void add_to(Matrix3& sum, const Matrix3& term) {
  sum = {sum.x + term.x, sum.y + term.y, sum.z + term.z};
}

/// Of the first `count` positions y of the fixed and x of the moving series.
struct Moments {
  Vector3 fixed_mean;
  Vector3 moving_mean;
  Matrix3 covariance;   ///< Σ (y − ȳ)(x − x̄)ᵀ
  double variance = 0;  ///< Σ |x − x̄|²
};

Vector3 mean_position(const PoseSeries& poses, std::size_t count) {
  // Summing from the first keeps the digits of map coordinates.
  Vector3 sum;
  for (std::size_t i = 0; i < count; ++i) sum = sum + (poses.position(i) - poses.position(0));
  return poses.position(0) + (1 / static_cast<double>(count)) * sum;
}

Moments moments_of(const PoseSeries& fixed, const PoseSeries& moving, std::size_t count) {
  Moments moments{mean_position(fixed, count), mean_position(moving, count)};
  for (std::size_t i = 0; i < count; ++i) {
    const Vector3 y = fixed.position(i) - moments.fixed_mean;
    const Vector3 x = moving.position(i) - moments.moving_mean;
    add_to(moments.covariance, {y.x * x, y.y * x, y.z * x});
    moments.variance += dot(x, x);
  }
  return moments;
}

/// M = U·diag(σ)·Vᵀ, and the rotation nearest to M.
struct Decomposition {
  Vector3 sigma;
  Vector3 first_left;  ///< The first column of U.
  Vector3 last_left;
  Vector3 first_right;
  bool mirrored = false;
  Quaternion rotation;
};

Decomposition decompose(const Matrix3& m) {
  const Eigen::JacobiSVD<Eigen::Matrix3d, Eigen::NoQRPreconditioner> svd(
      Eigen::Matrix3d{{m.x.x, m.x.y, m.x.z}, {m.y.x, m.y.y, m.y.z}, {m.z.x, m.z.y, m.z.z}},
      Eigen::ComputeFullU | Eigen::ComputeFullV);
  if (svd.info() != Eigen::Success) throw Error("poses that are not finite cannot be aligned");
  const auto columns = [](const Eigen::Matrix3d& a) {
    return Matrix3{
        {a(0, 0), a(1, 0), a(2, 0)}, {a(0, 1), a(1, 1), a(2, 1)}, {a(0, 2), a(1, 2), a(2, 2)}};
  };
  const Matrix3 u = columns(svd.matrixU());
  Matrix3 v = columns(svd.matrixV());
  const bool mirrored = dot(u.x, cross(u.y, u.z)) * dot(v.x, cross(v.y, v.z)) < 0;
  if (mirrored) v.z = -v.z;
  const Eigen::Vector3d& sigma = svd.singularValues();
  return {{sigma(0), sigma(1), sigma(2)},  u.x, u.z, v.x, mirrored,
          to_quaternion(transposed(u) * v)};
}

/// The turn about z that is nearest to `m`.
Quaternion nearest_yaw(const Matrix3& m) {
  return so3_exp(Vector3{0, 0, std::atan2(m.y.x - m.x.y, m.x.x + m.y.y)});
}

/// The shortest turn from one unit vector to another.
Quaternion turn_between(const Vector3& from, const Vector3& to) {
  Vector3 axis = cross(from, to);
  const double angle = std::atan2(norm(axis), dot(from, to));
  // Between opposite vectors any axis across them serves; z keeps a level path level.
  if (norm(axis) < 1e-12) {
    axis =
        std::abs(from.z) < 0.9 ? Vector3{0, 0, 1} - from.z * from : cross(from, Vector3{1, 0, 0});
  }
  return so3_exp((angle / norm(axis)) * axis);
}

struct Fit {
  const PoseSeries& fixed;
  const PoseSeries& moving;
  std::size_t count;
  Moments moments = moments_of(fixed, moving, count);

  bool has_orientations() const { return fixed.has_orientations && moving.has_orientations; }

  /// Σ R_fixed·R_movingᵀ, whose nearest rotation is what the orientations alone would choose.
  Matrix3 orientation_sum() const {
    if (!has_orientations()) return Matrix3::diagonal(1);
    Matrix3 sum;
    for (std::size_t i = 0; i < count; ++i) {
      add_to(sum, to_matrix(fixed.orientation(i) * inverse(moving.orientation(i))));
    }
    return sum;
  }

  Quaternion rotation_for_line(const Decomposition& svd) const {
    const Quaternion by_orientation = decompose(orientation_sum()).rotation;
    if (svd.sigma.x == 0) return by_orientation;
    const Quaternion correction = turn_between(by_orientation * svd.first_right, svd.first_left);
    // The positions give the line's direction only to within its width over its length.
    const bool agrees = rotation_angle(correction) <= std::sqrt(svd.sigma.y / svd.sigma.x);
    return agrees ? by_orientation : correction * by_orientation;
  }

  bool turns_upside_down(const Decomposition& svd) const {
    const Vector3 normal = svd.last_left;
    if (dot(normal, svd.rotation * normal) > -0.9) return false;
    return !has_orientations() || geodesic_angle(decompose(orientation_sum()).rotation,
                                                 svd.rotation) > std::numbers::pi / 2;
  }

  Quaternion rigid_rotation(Warnings& warnings) const {
    const Decomposition svd = decompose(moments.covariance);
    const auto warn = [&](std::string_view text) {
      warnings.add(fmt::format("{}: {}", moving.name, text));
    };
    if (svd.sigma.y <= straight_ratio * svd.sigma.x) {
      warn(has_orientations()
               ? "the path is too straight to align by positions alone, so the "
                 "orientations gave the rotation about it"
               : "the path is too straight to align, so the rotation about it is open");
      return rotation_for_line(svd);
    }
    if (svd.sigma.y <= nearly_straight_ratio * svd.sigma.x) {
      warn(
          "the path is nearly too straight to align, so noise may have set the rotation about it; "
          "see whether --align_yaw or --align_origin gives another rotation error");
    } else if (svd.mirrored && svd.sigma.z > 0.05 * svd.sigma.y) {
      warn("its mirror image fits the reference better; is one of the frames left-handed?");
    } else if (turns_upside_down(svd)) {
      warn(
          "the alignment turned the path upside down; if it is a mirror image of the reference, "
          "that hides the error, which --align_yaw would show");
    }
    return svd.rotation;
  }

  Quaternion yaw_rotation() const {
    const Matrix3& c = moments.covariance;
    const bool moves = c.y.x != c.x.y || c.x.x != -c.y.y;
    return nearest_yaw(moves ? c : orientation_sum());
  }

  double scale_for(const Quaternion& rotation) const {
    const Matrix3 r = to_matrix(rotation);
    const Matrix3& c = moments.covariance;
    const double scale = (dot(r.x, c.x) + dot(r.y, c.y) + dot(r.z, c.z)) / moments.variance;
    if (scale > 0) return scale;
    throw Error(fmt::format("{}: has no scale to correct, since it and {} do not move together",
                            moving.name, fixed.name));
  }
};

}  // namespace

Similarity Similarity::inverted() const {
  const Pose back = inverse(motion);
  return {{(1 / scale) * back.translation, back.rotation}, 1 / scale};
}

std::array<double, 16> Similarity::matrix() const {
  const auto [a, b, c] = Matrix3::diagonal(scale) * to_matrix(motion.rotation);
  const auto [x, y, z] = motion.translation;
  return {a.x, a.y, a.z, x, b.x, b.y, b.z, y, c.x, c.y, c.z, z, 0, 0, 0, 1};
}

Similarity fit_alignment(const PoseSeries& fixed, const PoseSeries& moving,
                         const AlignmentOptions& options, Warnings& warnings) {
  if (options.poses == 0) throw Error("--n_to_align: give 1 or more, or -1 for all poses");
  if (fixed.size() != moving.size() || fixed.size() == 0) {
    throw Error("only series that have been associated can be aligned");
  }
  const Fit fit{fixed, moving, std::min(options.poses.value_or(fixed.size()), fixed.size())};
  Similarity result;
  Quaternion& rotation = result.motion.rotation;
  if (options.method == AlignMethod::rigid || options.method == AlignMethod::yaw) {
    rotation =
        options.method == AlignMethod::yaw ? fit.yaw_rotation() : fit.rigid_rotation(warnings);
    if (options.correct_scale) result.scale = fit.scale_for(rotation);
    result.motion.translation =
        fit.moments.fixed_mean - result.scale * (rotation * fit.moments.moving_mean);
    return result;
  }
  if (options.correct_scale)
    result.scale = fit.scale_for(decompose(fit.moments.covariance).rotation);
  if (options.method == AlignMethod::origin) {
    if (fit.has_orientations()) rotation = fixed.orientation(0) * inverse(moving.orientation(0));
    result.motion.translation = fixed.position(0) - result.scale * (rotation * moving.position(0));
  }
  return result;
}

}  // namespace trajudge::evaluate
