#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "trajudge/evaluate/pose_error.hpp"

namespace trajudge::evaluate {

struct DriftOptions {
  /// Start a segment at every pose and end it nearest to its length, as rpg_trajectory_evaluation
  /// does. Otherwise as in KITTI's benchmark: at every tenth pose, and just beyond its length.
  bool subtrajectories = false;
  /// In m along the reference. If empty: 100 to 800, or for subtrajectories 10 to 50 % of the path.
  std::vector<double> lengths;
};

/// Mean errors over segments, each divided by its nominal length.
struct DriftRates {
  std::size_t segments = 0;
  double translation_percent = 0;
  double rotation_deg_per_m = 0;
};

struct LengthDrift {
  double length = 0;
  DriftRates rates;
  PoseErrors errors;  ///< Of each segment, in m and degrees.
  /// For subtrajectories: the rotation error about the world's z, and the tilt, in degrees.
  std::optional<Statistics> yaw_deg;
  std::optional<Statistics> gravity_deg;
};

struct Drift {
  DriftRates overall;
  std::vector<LengthDrift> lengths;  ///< Those that have segments.
};

/// Throws Error if the path is too short for any segment.
Drift drift(const MatchedPoses& poses, const DriftOptions& options = {});

}  // namespace trajudge::evaluate
