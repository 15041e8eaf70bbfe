#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "trajudge/base/parameters.hpp"
#include "trajudge/base/warnings.hpp"
#include "trajudge/critics/twist.hpp"
#include "trajudge/geometry/grid.hpp"
#include "trajudge/geometry/pose2.hpp"

namespace trajudge::critics {

/// How the global plan is cut down to the local one. Distances are in m.
struct PlanWindowOptions {
  double prune_distance = 2;
  std::optional<double> max_robot_pose_search_dist;  ///< Half the costmap if empty.

  /// Up to Jazzy, DWB cut the plan itself. Any of its keys for that selects its rules.
  bool cut_by_dwb = false;
  bool prune_plan = true;
  bool shorten_transformed_plan = true;
  double forward_prune_distance = 2;
};

/// The poses of `plan` that the planner is to see: empty if the plan does not pass the robot.
std::span<const Pose2> plan_window(std::span<const Pose2> plan, Point2 robot, const GridFrame& map,
                                   const PlanWindowOptions& options);

double path_length(std::span<const Pose2> path);

/// Nav2's SimpleGoalChecker, StoppedGoalChecker and PositionGoalChecker.
struct GoalCheckerOptions {
  double xy_goal_tolerance = 0.25;
  double yaw_goal_tolerance = 0.25;
  double path_length_tolerance = 1;
  bool stateful = true;  ///< Once the position is reached, only the heading counts.
  bool position_only = false;
  bool must_stop = false;
  double trans_stopped_velocity = 0.25;
  double rot_stopped_velocity = 0.25;
};

/// Nav2's SimpleProgressChecker, and with an angle its PoseProgressChecker.
struct ProgressCheckerOptions {
  double required_movement_radius = 0.5;
  std::optional<double> required_movement_angle;
  double movement_time_allowance = 10;
};

/// What Nav2's controller server does around the planner.
struct ControllerOptions {
  double period = 0.05;                        ///< s
  double failure_tolerance = 0;                ///< s without a legal twist; for ever if negative
  Twist velocity_threshold{1e-4, 1e-4, 1e-4};  ///< A measured speed up to this counts as zero.
  PlanWindowOptions window;
  GoalCheckerOptions goal_checker;
  ProgressCheckerOptions progress_checker;

  void read(ParameterReader& reader, Warnings& warnings);
};

}  // namespace trajudge::critics
