#include "trajudge/critics/sampling.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <string>

namespace trajudge::critics {
namespace {

struct AxisKeys {
  const char* min;
  const char* max;
  const char* acceleration;
  const char* deceleration;
  const char* samples;
};

const AxisKeys& keys_of(Axis axis) {
  static constexpr std::array<AxisKeys, axes.size()> keys{{
      {"min_vel_x", "max_vel_x", "acc_lim_x", "decel_lim_x", "vx_samples"},
      {"min_vel_y", "max_vel_y", "acc_lim_y", "decel_lim_y", "vy_samples"},
      {"max_vel_theta", "max_vel_theta", "acc_lim_theta", "decel_lim_theta", "vtheta_samples"},
  }};
  return keys[static_cast<std::size_t>(axis)];
}

void read_axis(ParameterReader& reader, Axis axis, AxisLimits& limits, Warnings& warnings) {
  const AxisKeys& keys = keys_of(axis);
  reader.read(keys.max, limits.max);
  if (axis == Axis::theta) {
    reader.require(limits.max >= 0, keys.max, "must not be negative");
    limits.min = 0 - limits.max;  // Never −0, which would be printed.
  } else {
    reader.read(keys.min, limits.min);
  }
  reader.require(limits.min <= limits.max, keys.max, fmt::format("is below {}", keys.min));
  reader.require(limits.max <= SamplingOptions::max_speed, keys.max, "must be at most 100");
  reader.require(limits.min >= -SamplingOptions::max_speed, keys.min, "must be at least -100");
  reader.read(keys.acceleration, limits.acceleration);
  reader.require(limits.acceleration >= 0, keys.acceleration, "must not be negative");
  reader.read(keys.deceleration, limits.deceleration);
  reader.require(limits.deceleration <= 0, keys.deceleration,
                 fmt::format("has the wrong sign; write {}", -limits.deceleration));
  reader.read(keys.samples, limits.samples);
  limits.samples = std::max(limits.samples, 2);

  if (limits.min < limits.max && (limits.acceleration == 0 || limits.deceleration == 0)) {
    warnings.add(fmt::format("{} is 0 or not set, so the velocity on {} can never {}",
                             limits.acceleration == 0 ? keys.acceleration : keys.deceleration,
                             to_string(axis), limits.acceleration == 0 ? "rise" : "fall"));
  }
}

bool read_limited_acceleration(ParameterReader& reader) {
  const std::string key = "trajectory_generator_name";
  std::string name = "dwb_plugins::StandardTrajectoryGenerator";
  reader.read(key, name);
  const bool limited = name.ends_with("LimitedAccelGenerator");
  reader.require(limited || name.ends_with("StandardTrajectoryGenerator"), key,
                 "must be dwb_plugins::StandardTrajectoryGenerator or "
                 "dwb_plugins::LimitedAccelGenerator");
  return limited;
}

void read_positive(ParameterReader& reader, const std::string& key, double& value) {
  reader.read(key, value);
  reader.require(value > 0 && value <= 1000, key, "must be above 0 and at most 1000");
}

void check_size(const SamplingOptions& options, const ParameterReader& reader) {
  const Axis most = *std::ranges::max_element(axes, {}, [&](Axis axis) {
    return options[axis].min < options[axis].max ? options[axis].samples : 0;
  });
  reader.require(options.candidate_bound() <= SamplingOptions::max_candidates,
                 keys_of(most).samples, "gives more than 1,000,000 candidates; take fewer samples");
  const Twist fastest = options.speed_bound({});
  const std::string_view too_fine = "gives rollouts of more than 10,000 steps; raise it";
  reader.require(
      options.linear_steps(std::hypot(fastest.vx, fastest.vy)) <= SamplingOptions::max_steps,
      options.discretize_by_time ? "time_granularity" : "linear_granularity", too_fine);
  reader.require(options.angular_steps(fastest.wz) <= SamplingOptions::max_steps,
                 "angular_granularity", too_fine);
}

}  // namespace

Twist SamplingOptions::toward(const Twist& velocity, const Twist& target, double time) const {
  return {x.toward(velocity.vx, target.vx, time), y.toward(velocity.vy, target.vy, time),
          theta.toward(velocity.wz, target.wz, time)};
}

double SamplingOptions::linear_steps(double speed) const {
  const double steps =
      discretize_by_time ? sim_time / time_granularity : speed * sim_time / linear_granularity;
  return std::max(std::ceil(steps), 1.0);
}

double SamplingOptions::angular_steps(double turn_rate) const {
  if (discretize_by_time) return 1;
  return std::max(std::ceil(std::abs(turn_rate) * sim_time / angular_granularity), 1.0);
}

Twist SamplingOptions::speed_bound(const Twist& velocity) const {
  // The last sample may overshoot its window by this much.
  constexpr double slack = 1e-5;
  const auto bound = [&](Axis axis) {
    return std::max({-(*this)[axis].min, (*this)[axis].max, std::abs(velocity[axis])}) + slack;
  };
  return {bound(Axis::x), bound(Axis::y), bound(Axis::theta)};
}

std::size_t SamplingOptions::pose_bound() const {
  const Twist fastest = speed_bound({});
  const double steps =
      std::max(linear_steps(std::hypot(fastest.vx, fastest.vy)), angular_steps(fastest.wz));
  return static_cast<std::size_t>(steps) + 2;
}

double SamplingOptions::candidate_bound() const {
  double count = 1;
  for (const Axis axis : axes) {
    if ((*this)[axis].min < (*this)[axis].max) count *= (*this)[axis].samples + 1.0;
  }
  return count;
}

void SamplingOptions::read(ParameterReader& reader, Warnings& warnings) {
  read_axis(reader, Axis::x, x, warnings);
  read_axis(reader, Axis::y, y, warnings);
  read_axis(reader, Axis::theta, theta, warnings);
  reader.read("min_speed_xy", min_speed_xy);
  reader.read("max_speed_xy", max_speed_xy);
  reader.read("min_speed_theta", min_speed_theta);
  if (max_speed_xy == 0 && (x.min < x.max || y.min < y.max)) {
    warnings.add(
        "max_speed_xy is 0 or not set, so the robot can only turn on the spot, here as in Nav2; "
        "set it to the top speed, or to -1");
  }

  limited_acceleration = read_limited_acceleration(reader);
  read_positive(reader, "sim_period", sim_period);
  read_positive(reader, "sim_time", sim_time);
  reader.read("discretize_by_time", discretize_by_time);
  read_positive(reader, "time_granularity", time_granularity);
  read_positive(reader, "linear_granularity", linear_granularity);
  read_positive(reader, "angular_granularity", angular_granularity);
  reader.read("include_last_point", include_last_point);
  reader.read("limit_vel_cmd_in_traj", limit_vel_cmd_in_traj);
  check_size(*this, reader);
}

AxisWindow sample_window(const SamplingOptions& options, Axis axis, double velocity) {
  const AxisLimits& limits = options[axis];
  const AxisKeys& keys = keys_of(axis);
  const double start = std::clamp(velocity, limits.min, limits.max);
  const double low = limits.toward(start, limits.min, options.horizon());
  const double high = limits.toward(start, limits.max, options.horizon());
  return {low, high, low == limits.min ? keys.min : keys.deceleration,
          high == limits.max ? keys.max : keys.acceleration};
}

}  // namespace trajudge::critics
