#include "trajudge/critics/controller.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <limits>
#include <string>
#include <vector>

namespace trajudge::critics {
namespace {

constexpr double no_limit = std::numeric_limits<double>::infinity();

double distance(const Pose2& pose, Point2 point) { return norm(pose.position() - point); }

/// The poses that are at most `length` along `plan`; all of them if it is negative.
std::span<const Pose2> first_stretch(std::span<const Pose2> plan, double length) {
  if (length < 0) return plan;
  double along = 0;
  for (std::size_t i = 1; i < plan.size(); ++i) {
    along += distance(plan[i], plan[i - 1].position());
    if (along > length) return plan.first(i);
  }
  return plan;
}

std::span<const Pose2> cut_as_dwb(std::span<const Pose2> plan, Point2 robot, double half_map,
                                  const PlanWindowOptions& options) {
  const bool shortens = options.shorten_transformed_plan && options.forward_prune_distance >= 0;
  const double behind = std::min(half_map, options.prune_plan ? options.prune_distance : no_limit);
  const double ahead = std::min(half_map, shortens ? options.forward_prune_distance : no_limit);
  const auto first =
      std::ranges::find_if(first_stretch(plan, options.forward_prune_distance),
                           [&](const Pose2& pose) { return distance(pose, robot) < behind; });
  return {first, std::find_if(first, plan.end(),
                              [&](const Pose2& pose) { return distance(pose, robot) > ahead; })};
}

/// Which of `types` the plugin of `block` is. One that is unknown counts as the first.
std::string read_plugin(ParameterReader& reader, const std::string& block,
                        const std::vector<std::string>& types, Warnings& warnings) {
  std::string plugin = "nav2_controller::" + types.front();
  reader.read(block + ".plugin", plugin);
  std::string type = plugin.substr(plugin.find_last_of(":/") + 1);
  if (std::ranges::count(types, type) > 0) return type;
  warnings.add(fmt::format("the plugin {} is none of {}; the first stands in for it", plugin,
                           fmt::join(types, ", ")));
  return types.front();
}

void read_size(ParameterReader& reader, const std::string& key, double& value) {
  reader.read(key, value);
  reader.require(value >= 0, key, "must not be negative");
}

void read_window(ParameterReader& reader, PlanWindowOptions& window, Warnings& warnings) {
  read_size(reader, "path_handler.prune_distance", window.prune_distance);
  if (double length = 0; reader.read_if_given("path_handler.max_robot_pose_search_dist", length)) {
    window.max_robot_pose_search_dist = length;
  }
  for (const char* key :
       {"path_handler.enforce_path_inversion", "path_handler.enforce_path_rotation"}) {
    if (bool on = false; reader.read_if_given(key, on) && on) {
      warnings.add(fmt::format("{} is not simulated", key));
    }
  }
  window.cut_by_dwb |= reader.read_if_given("prune_plan", window.prune_plan);
  window.cut_by_dwb |= reader.read_if_given("prune_distance", window.prune_distance);
  window.cut_by_dwb |=
      reader.read_if_given("shorten_transformed_plan", window.shorten_transformed_plan);
  window.cut_by_dwb |=
      reader.read_if_given("forward_prune_distance", window.forward_prune_distance);
}

void read_goal_checker(ParameterReader& reader, GoalCheckerOptions& goal, Warnings& warnings) {
  const std::string type =
      read_plugin(reader, "goal_checker",
                  {"SimpleGoalChecker", "StoppedGoalChecker", "PositionGoalChecker"}, warnings);
  goal.must_stop = type == "StoppedGoalChecker";
  goal.position_only = type == "PositionGoalChecker";
  read_size(reader, "goal_checker.xy_goal_tolerance", goal.xy_goal_tolerance);
  read_size(reader, "goal_checker.yaw_goal_tolerance", goal.yaw_goal_tolerance);
  read_size(reader, "goal_checker.path_length_tolerance", goal.path_length_tolerance);
  read_size(reader, "goal_checker.trans_stopped_velocity", goal.trans_stopped_velocity);
  read_size(reader, "goal_checker.rot_stopped_velocity", goal.rot_stopped_velocity);
  reader.read("goal_checker.stateful", goal.stateful);
}

void read_progress_checker(ParameterReader& reader, ProgressCheckerOptions& progress,
                           Warnings& warnings) {
  const std::string type = read_plugin(reader, "progress_checker",
                                       {"SimpleProgressChecker", "PoseProgressChecker"}, warnings);
  read_size(reader, "progress_checker.required_movement_radius", progress.required_movement_radius);
  read_size(reader, "progress_checker.movement_time_allowance", progress.movement_time_allowance);
  double angle = 0.5;
  read_size(reader, "progress_checker.required_movement_angle", angle);
  if (type == "PoseProgressChecker") progress.required_movement_angle = angle;
}

}  // namespace

std::span<const Pose2> plan_window(std::span<const Pose2> plan, Point2 robot, const GridFrame& map,
                                   const PlanWindowOptions& options) {
  const double half_map = std::max(map.width, map.height) * map.resolution / 2;
  if (options.cut_by_dwb) return cut_as_dwb(plan, robot, half_map, options);

  const auto searched = first_stretch(plan, options.max_robot_pose_search_dist.value_or(half_map));
  std::size_t nearest = 0;
  for (std::size_t i = 1; i < searched.size(); ++i) {
    if (distance(plan[i], robot) <= distance(plan[nearest], robot)) nearest = i;
  }
  if (nearest > 0 && nearest + 1 == plan.size()) --nearest;
  const auto window = first_stretch(plan.subspan(nearest), options.prune_distance);
  return {window.begin(), std::ranges::find_if(window, [&](const Pose2& pose) {
            return !map.cell_at(pose.position());
          })};
}

double path_length(std::span<const Pose2> path) {
  double length = 0;
  for (std::size_t i = 1; i < path.size(); ++i) length += distance(path[i], path[i - 1].position());
  return length;
}

void ControllerOptions::read(ParameterReader& reader, Warnings& warnings) {
  double frequency = 1 / period;
  reader.read("controller_frequency", frequency);
  reader.require(frequency <= 0 || (frequency >= 0.01 && frequency <= 10'000),
                 "controller_frequency", "must be from 0.01 to 10000 Hz");
  if (frequency > 0) period = 1 / frequency;
  reader.read("failure_tolerance", failure_tolerance);
  reader.read("min_x_velocity_threshold", velocity_threshold.vx);
  reader.read("min_y_velocity_threshold", velocity_threshold.vy);
  reader.read("min_theta_velocity_threshold", velocity_threshold.wz);
  read_window(reader, window, warnings);
  read_goal_checker(reader, goal_checker, warnings);
  read_progress_checker(reader, progress_checker, warnings);
}

}  // namespace trajudge::critics
