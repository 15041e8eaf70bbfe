#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>

#include "trajudge/base/parameters.hpp"
#include "trajudge/base/warnings.hpp"
#include "trajudge/critics/twist.hpp"

namespace trajudge::critics {

/// In m and s, or rad and s for theta.
struct AxisLimits {
  double min = 0;
  double max = 0;
  double acceleration = 0;  ///< Toward greater values; not negative.
  double deceleration = 0;  ///< Toward lesser values; not positive.
  int samples = 20;

  /// How far `velocity` gets toward `target` in `time`.
  double toward(double velocity, double target, double time) const {
    return std::min(std::max(target, velocity + deceleration * time),
                    velocity + acceleration * time);
  }
};

/// Which twists are tried and how they are rolled out, with Nav2's names and defaults.
struct SamplingOptions {
  static constexpr double max_speed = 100;  ///< m/s or rad/s, of a limit or a measurement
  static constexpr std::size_t max_candidates = 1'000'000;
  static constexpr std::size_t max_steps = 10'000;

  AxisLimits x;
  AxisLimits y{.samples = 5};
  AxisLimits theta;
  double min_speed_xy = 0;  ///< Each of these three is off if negative.
  double max_speed_xy = 0;
  double min_speed_theta = 0;

  /// LimitedAccelGenerator: sample what one `sim_period` can reach, and hold it from the start.
  bool limited_acceleration = false;
  double sim_period = 0.05;
  double sim_time = 1.7;
  bool discretize_by_time = false;
  double time_granularity = 0.5;
  double linear_granularity = 0.5;
  double angular_granularity = 0.025;
  bool include_last_point = true;
  bool limit_vel_cmd_in_traj = false;

  const AxisLimits& operator[](Axis axis) const {
    if (axis == Axis::theta) return theta;
    return axis == Axis::x ? x : y;
  }

  Twist toward(const Twist& velocity, const Twist& target, double time) const;

  /// The time within which a sample must be reachable.
  double horizon() const { return limited_acceleration ? sim_period : sim_time; }

  /// The steps that a rollout needs for a speed and for a turn rate. It takes the greater.
  double linear_steps(double speed) const;
  double angular_steps(double turn_rate) const;

  /// No rollout from `velocity` is faster than this on any axis.
  Twist speed_bound(const Twist& velocity) const;

  /// No rollout has more poses than this.
  std::size_t pose_bound() const;

  /// No cycle has more candidates than this, unless a window is narrower than its samples.
  double candidate_bound() const;

  void read(ParameterReader& reader, Warnings& warnings);
};

/// The velocities that one cycle samples on an axis.
struct AxisWindow {
  double low = 0;
  double high = 0;
  std::string_view low_limit;  ///< The key of the parameter that bounds this side.
  std::string_view high_limit;
  std::size_t samples = 0;
};

AxisWindow sample_window(const SamplingOptions& options, Axis axis, double velocity);

}  // namespace trajudge::critics
