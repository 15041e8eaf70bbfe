// The critics that need no costmap, and the registry of all.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "critics/dwb/builtin.hpp"
#include "trajudge/critics/controller.hpp"
#include "trajudge/geometry/angle.hpp"

namespace trajudge::critics {
namespace {

class Oscillation final : public TrajectoryCritic {
 public:
  explicit Oscillation(const CriticSetup& setup) : critic_(options_of(setup)) {}

  const OscillationCritic& critic() const { return critic_; }

  bool prepare(const Cycle& cycle) override {
    critic_.prepare(cycle.pose, cycle.now);
    return true;
  }

  void score(const TrajectoryBatch& batch, BatchScores& scores) override {
    if (!critic_.has_bans()) return;
    for (const std::size_t i : scores.open()) {
      if (!critic_.score({batch.vx[i], batch.vy[i], batch.wz}).valid) {
        scores.reject(i, {"oscillation"});
      }
    }
  }

  void debrief(const Twist& command) override { critic_.debrief(command); }
  void reset() override { critic_.reset(); }

 private:
  static OscillationOptions options_of(const CriticSetup& setup) {
    OscillationOptions options;
    options.read(setup.reader, setup.name + '.');
    return options;
  }

  OscillationCritic critic_;
};

/// Near the goal it lets the robot only slow down, and then only turn.
class RotateToGoal final : public TrajectoryCritic {
 public:
  explicit RotateToGoal(const CriticSetup& setup)
      : slowing_factor_(setup.read("slowing_factor", 5.0)),
        lookahead_time_(setup.read("lookahead_time", -1.0)) {
    setup.reader.read("xy_goal_tolerance", xy_goal_tolerance_);
    setup.reader.read("trans_stopped_velocity", stopped_velocity_);
    setup.reader.read("path_length_tolerance", path_length_tolerance_);
    warn_of_wagging(setup);
  }

  bool prepare(const Cycle& cycle) override {
    const Point2 to_goal = cycle.goal.position() - cycle.pose.position();
    near_ = near_ || (dot(to_goal, to_goal) <= xy_goal_tolerance_ * xy_goal_tolerance_ &&
                      path_length(cycle.plan) <= path_length_tolerance_);
    squared_speed_ = cycle.velocity.vx * cycle.velocity.vx + cycle.velocity.vy * cycle.velocity.vy;
    turning_ = turning_ || (near_ && squared_speed_ <= stopped_velocity_ * stopped_velocity_);
    goal_yaw_ = cycle.goal.yaw;
    return true;
  }

  void score(const TrajectoryBatch& batch, BatchScores& scores) override {
    if (!near_) return;
    const double error = std::abs(wrap_angle(goal_yaw_ - end_yaw(batch)));
    for (const std::size_t i : scores.open()) {
      const double squared = batch.vx[i] * batch.vx[i] + batch.vy[i] * batch.vy[i];
      scores.raw[i] = squared * slowing_factor_ + error;
      if (turning_ && squared > 0) scores.reject(i, {"not_rotating"});
      if (!turning_ && squared >= squared_speed_) scores.reject(i, {"not_slowing"});
    }
  }

  void reset() override { near_ = turning_ = false; }

 private:
  /// The error is wrapped, so a turn the long way round to the goal's heading scores as well.
  void warn_of_wagging(const CriticSetup& setup) const {
    const double horizon = setup.sampling.sim_time;
    const double time = lookahead_time_ < 0 ? horizon : std::min(lookahead_time_, horizon);
    const double rate = setup.sampling.theta.max;
    if (setup.sampling.limited_acceleration || rate * time <= 1.5 * std::numbers::pi) return;
    setup.warnings.add(fmt::format(
        "{0} looks {1:g} s ahead, in which the robot turns up to {2:.1f} rad, so both ways round "
        "score alike and it can wag at the goal; set {0}.lookahead_time below {3:.2f}",
        setup.name, time, rate * time, std::numbers::pi / rate));
  }

  double end_yaw(const TrajectoryBatch& batch) const {
    const double steps = lookahead_time_ / batch.dt;
    if (steps < 0 || steps >= static_cast<double>(batch.poses - 1)) return batch.yaw.back();
    const auto k = static_cast<std::size_t>(steps);
    return batch.yaw[k] + (steps - std::floor(steps)) * wrap_angle(batch.yaw[k + 1] - batch.yaw[k]);
  }

  double slowing_factor_;
  double lookahead_time_;
  double xy_goal_tolerance_ = 0.25;
  double stopped_velocity_ = 0.25;
  double path_length_tolerance_ = 1;
  bool near_ = false;
  bool turning_ = false;
  double squared_speed_ = 0;
  double goal_yaw_ = 0;
};

class PreferForward final : public TrajectoryCritic {
 public:
  explicit PreferForward(const CriticSetup& setup)
      : penalty_(setup.read("penalty", 1.0)),
        strafe_x_(setup.read("strafe_x", 0.1)),
        strafe_theta_(setup.read("strafe_theta", 0.2)),
        theta_scale_(setup.read("theta_scale", 10.0)) {
    const double dearest_turn = theta_scale_ * setup.sampling.theta.max;
    if (setup.sampling.x.min < 0 && penalty_ < dearest_turn) {
      setup.warnings.add(fmt::format(
          "{0} charges {1:g} for reversing and up to {2:g} for turning, so it favours turning in "
          "reverse; raise {0}.penalty or lower {0}.theta_scale",
          setup.name, penalty_, dearest_turn));
    }
  }

  void score(const TrajectoryBatch& batch, BatchScores& scores) override {
    const double turn = std::abs(batch.wz);
    const double least_vx = turn < strafe_theta_ ? std::max(strafe_x_, 0.0) : 0;
    for (std::size_t i = 0; i < batch.size; ++i) {
      scores.raw[i] = batch.vx[i] < least_vx ? penalty_ : turn * theta_scale_;
    }
  }

 private:
  double penalty_;
  double strafe_x_;
  double strafe_theta_;
  double theta_scale_;
};

class Twirling final : public TrajectoryCritic {
 public:
  void score(const TrajectoryBatch& batch, BatchScores& scores) override {
    scores.raw.fill(std::abs(batch.wz));
  }
};

}  // namespace

const OscillationCritic* as_oscillation_critic(const TrajectoryCritic& critic) {
  const auto* oscillation = dynamic_cast<const Oscillation*>(&critic);
  return oscillation ? &oscillation->critic() : nullptr;
}

CriticRegistry builtin_critics() {
  CriticRegistry registry;
  registry.add<Oscillation>("Oscillation");
  registry.add<RotateToGoal>("RotateToGoal");
  registry.add<PreferForward>("PreferForward");
  registry.add<Twirling>("Twirling");
  registry.add("BaseObstacle", make_base_obstacle);
  registry.add("ObstacleFootprint", make_obstacle_footprint);
  add_distance_critics(registry);
  return registry;
}

}  // namespace trajudge::critics
