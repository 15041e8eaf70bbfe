#pragma once

#include <cstddef>
#include <vector>

#include "trajudge/critics/trajectory_critic.hpp"

namespace trajudge::critics {

/// Turns target velocities into poses, a batch at a time, in memory that stays in the cache.
class Rollout {
 public:
  explicit Rollout(const SamplingOptions& options);

  /// Sets where the rollouts that follow begin.
  void start_from(const Pose2& pose, const Twist& velocity);

  /// Computes the headings of the batches that follow.
  void turn(double target_wz, std::size_t steps);

  /// Adds a candidate. The batch must not be full.
  void add(double target_vx, double target_vy) {
    batch_.vx[batch_.size] = target_vx;
    batch_.vy[batch_.size++] = target_vy;
  }

  /// Rolls out the candidates that were added.
  const TrajectoryBatch& finish();

  std::size_t size() const { return batch_.size; }
  void clear() { batch_.size = 0; }

  /// What the kernel needs to know of one step.
  struct Motion {
    Point2 position;
    Point2 velocity;
    Point2 rise;  ///< The most by which the velocity changes in a step, either way.
    Point2 fall;
    std::size_t steps = 0;
  };

 private:
  SamplingOptions options_;
  Point2 heading_;  ///< The cosine and sine of the robot's yaw.
  double turn_rate_ = 0;
  Motion motion_;
  TrajectoryBatch batch_;
  std::vector<double> yaw_, cos_yaw_, sin_yaw_, x_, y_;
};

}  // namespace trajudge::critics
