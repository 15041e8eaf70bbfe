#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "trajudge/evaluate/matching.hpp"
#include "trajudge/evaluate/pairs.hpp"
#include "trajudge/evaluate/statistics.hpp"

namespace trajudge::evaluate {

/// How an error pose E = (R, t), which turns by θ = |φ|, becomes a number.
enum class Relation : std::uint8_t {
  trans_part,                  ///< |t|
  rot_part,                    ///< ‖R − I‖
  full,                        ///< ‖E − I‖
  angle_rad,                   ///< θ
  angle_deg,                   ///< θ
  point_distance,              ///< For a stretch, the difference of the distances covered.
  point_distance_error_ratio,  ///< The same in per cent of the reference's.
  se3_log,                     ///< |Log E|
  weighted,                    ///< √(|t|² + λ|φ|²)
};

/// In the order of Relation.
inline constexpr std::array<std::string_view, 9> relation_names{"trans_part",
                                                                "rot_part",
                                                                "full",
                                                                "angle_rad",
                                                                "angle_deg",
                                                                "point_distance",
                                                                "point_distance_error_ratio",
                                                                "se3_log",
                                                                "weighted"};

/// In m.
inline double translation_error(const Pose& reference, const Pose& estimate) {
  return norm(estimate.translation - reference.translation);
}

/// In rad, within [0, π]. geodesic_angle() gives the same for two quaternions or matrices.
inline double orientation_error(const Pose& reference, const Pose& estimate) {
  return geodesic_angle(reference.rotation, estimate.rotation);
}

/// Log(reference⁻¹·estimate).
inline Twist se3_error(const Pose& reference, const Pose& estimate) {
  return se3_log(between(reference, estimate));
}

/// √(|t|² + λ|φ|²), with `lambda` in m²/rad².
inline double weighted_error(const Pose& reference, const Pose& estimate, double lambda = 1) {
  return std::hypot(translation_error(reference, estimate),
                    std::sqrt(lambda) * orientation_error(reference, estimate));
}

struct ErrorOptions {
  Relation relation = Relation::trans_part;
  double lambda = 1;      ///< m²/rad², for Relation::weighted.
  std::string unit;       ///< mm, cm, m, km, deg or rad; empty for the relation's own.
  bool keep_axes = true;  ///< Fill PoseErrors::axes.
};

/// Values with their statistics.
struct ErrorSeries {
  std::vector<double> values;
  Statistics stats;
};

/// One value for each matched pose, or for each of `pairs`.
struct PoseErrors {
  Relation relation = Relation::trans_part;
  std::string unit;              ///< Of `error`; empty if it has none.
  std::vector<IndexPair> pairs;  ///< Empty for absolute errors.
  ErrorSeries error;             ///< By the relation.
  ErrorSeries rotation_deg;      ///< Empty without orientations.
  /// Signed errors along x, y, z in m, then about x, y, z in rad. The translation of an absolute
  /// error is in the world frame; the rest is in the reference's body frame. For
  /// Relation::se3_log they are the six components of the logarithm.
  std::array<std::vector<double>, 6> axes;
  std::array<double, 6> axis_rmse{};

  std::size_t size() const { return error.values.size(); }

  /// The matched pose to which value `k` belongs: for a stretch, its last.
  std::size_t pose_of(std::size_t k) const { return pairs.empty() ? k : pairs[k].to; }
};

/// The absolute pose error. With Relation::trans_part, its RMSE is what papers call ATE.
PoseErrors ape(const MatchedPoses& poses, const ErrorOptions& options = {});

/// The relative pose error: that of the motion over each stretch. It is not divided by delta.
PoseErrors rpe(const MatchedPoses& poses, const PairOptions& pairing, const ErrorOptions& options,
               Warnings& warnings);

/// The same over stretches that the caller chose.
PoseErrors relative_errors(const MatchedPoses& poses, std::vector<IndexPair> pairs,
                           const ErrorOptions& options = {});

/// The RMSE of the positions in m, of the orientations in rad, and of |Log E|.
double translation_rmse(const MatchedPoses& poses);
double rotation_rmse(const MatchedPoses& poses);
double se3_rmse(const MatchedPoses& poses);

}  // namespace trajudge::evaluate
