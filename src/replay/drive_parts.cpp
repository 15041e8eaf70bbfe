#include "replay/drive_parts.hpp"

#include <cmath>

#include "trajudge/geometry/angle.hpp"
#include "trajudge/geometry/shape.hpp"

namespace trajudge::replay {

using critics::Twist;

SimulatedRobot::SimulatedRobot(const Pose2& start, const critics::SamplingOptions& limits,
                               double period, double delay)
    : limits_(limits),
      period_(period),
      late_by_(std::max(0.0, delay - period * std::floor(delay / period + 1e-9))),
      commands_(static_cast<std::size_t>(delay / period + 1e-9) + 1),
      pose_(start) {}

void SimulatedRobot::advance(const Twist& command) {
  commands_.push_back(command);
  follow(commands_.front(), late_by_);
  commands_.pop_front();
  follow(commands_.front(), period_ - late_by_);
}

void SimulatedRobot::follow(const Twist& command, double time) {
  const Twist before = velocity_;
  velocity_ = limits_.toward(before, command, time);
  const Point2 step = time / 2 * Point2{before.vx + velocity_.vx, before.vy + velocity_.vy};
  const double turn = time / 2 * (before.wz + velocity_.wz);
  const Point2 moved = rotated(step, unit_vector(pose_.yaw + turn / 2));
  pose_ = {pose_.x + moved.x, pose_.y + moved.y, wrap_angle(pose_.yaw + turn)};
  distance_ += norm(step);
}

bool GoalChecker::is_reached(const Pose2& pose, const Twist& velocity,
                             std::span<const Pose2> plan) {
  if (critics::path_length(plan) > options_.path_length_tolerance) return false;
  if (!position_reached_ && norm(pose.position() - goal_.position()) > options_.xy_goal_tolerance) {
    return false;
  }
  position_reached_ = options_.stateful;
  if (options_.position_only) return true;
  if (std::abs(wrap_angle(goal_.yaw - pose.yaw)) > options_.yaw_goal_tolerance) return false;
  return !options_.must_stop ||
         (std::abs(velocity.wz) <= options_.rot_stopped_velocity &&
          norm({velocity.vx, velocity.vy}) <= options_.trans_stopped_velocity);
}

bool ProgressChecker::is_stalled(const Pose2& pose, double time) {
  const double turned = std::abs(wrap_angle(pose.yaw - baseline_.yaw));
  if (norm(pose.position() - baseline_.position()) > options_.required_movement_radius ||
      (options_.required_movement_angle && turned > *options_.required_movement_angle)) {
    baseline_ = pose;
    baseline_time_ = time;
  }
  return time - baseline_time_ > options_.movement_time_allowance + 1e-9;
}

bool open_escape(critics::Costmap& costmap, Point2 position) {
  const std::optional<Cell> own = costmap.cell_at(position);
  if (!own || costmap[*own] != critics::inscribed_cost) return false;
  const auto room = [&](Cell cell, double limit) {
    return critics::clearance(costmap, costmap.centre_of(cell), limit);
  };
  const double own_room = room(*own, (costmap.width + costmap.height) * costmap.resolution);
  const CellBox box = CellBox{*own, 1, 1}.grown(2).clipped(costmap.box());
  for (std::size_t i = 0; i < box.size(); ++i) {
    const Cell cell = box.cell_of(i);
    if (costmap[cell] == critics::inscribed_cost && room(cell, own_room) >= own_room - 1e-9) {
      costmap[cell] = critics::inscribed_cost - 1;
    }
  }
  return true;
}

}  // namespace trajudge::replay
