#pragma once

#include <deque>
#include <optional>
#include <span>

#include "trajudge/critics/controller.hpp"
#include "trajudge/critics/costmap.hpp"
#include "trajudge/critics/sampling.hpp"

namespace trajudge::replay {

/// A robot that follows each command after a delay, as fast as its acceleration limits allow.
class SimulatedRobot {
 public:
  SimulatedRobot(const Pose2& start, const critics::SamplingOptions& limits, double period,
                 double delay);

  /// Takes a command and moves on by one period.
  void advance(const critics::Twist& command);

  const Pose2& pose() const { return pose_; }
  const critics::Twist& velocity() const { return velocity_; }
  double distance_driven() const { return distance_; }

 private:
  void follow(const critics::Twist& command, double time);

  critics::SamplingOptions limits_;
  double period_;
  double late_by_;                       ///< What the delay has beyond whole periods.
  std::deque<critics::Twist> commands_;  ///< The one in force, then those on their way.
  Pose2 pose_;
  critics::Twist velocity_;
  double distance_ = 0;
};

class GoalChecker {
 public:
  GoalChecker(const critics::GoalCheckerOptions& options, const Pose2& goal)
      : options_(options), goal_(goal) {}

  bool is_reached(const Pose2& pose, const critics::Twist& velocity, std::span<const Pose2> plan);

 private:
  critics::GoalCheckerOptions options_;
  Pose2 goal_;
  bool position_reached_ = false;
};

class ProgressChecker {
 public:
  ProgressChecker(const critics::ProgressCheckerOptions& options, const Pose2& start)
      : options_(options), baseline_(start) {}

  bool is_stalled(const Pose2& pose, double time);

 private:
  critics::ProgressCheckerOptions options_;
  Pose2 baseline_;
  double baseline_time_ = 0;
};

/// If `position` is in an inscribed cell, opens those within two cells that are no nearer an
/// obstacle, and returns true.
bool open_escape(critics::Costmap& costmap, Point2 position);

}  // namespace trajudge::replay
