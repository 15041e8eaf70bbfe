#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "trajudge/geometry/se3.hpp"

namespace trajudge::smooth {

/// Velocity, acceleration and jerk are the derivatives of order 1, 2 and 3.
inline constexpr std::size_t max_order = 3;

/// A robot's motion in the caller's memory. NaN marks a missing value.
struct MotionView {
  std::span<const double> t;       ///< s, strictly rising
  std::span<const double> joints;  ///< Frame after frame, in rad or m.
  std::span<const Pose> base;      ///< T_world_base of each frame; empty for a fixed base.

  std::size_t frames() const { return t.size(); }
  std::size_t joint_count() const { return t.empty() ? 0 : joints.size() / t.size(); }

  /// One joint through all frames.
  std::vector<double> joint(std::size_t index) const;
};

struct Motion {
  std::vector<double> t;
  std::vector<double> joints;
  std::vector<Pose> base;

  MotionView view() const { return {t, joints, base}; }
};

/// The divided differences that the smoother penalises and limits. Entry k spans the frames k to
/// k + `order`; order 0 gives the values themselves.
std::vector<double> derivative(std::span<const double> t, std::vector<double> values,
                               std::size_t order);

}  // namespace trajudge::smooth
