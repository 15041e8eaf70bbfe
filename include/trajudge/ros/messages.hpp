#pragma once

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "trajudge/base/error.hpp"
#include "trajudge/critics/twist.hpp"
#include "trajudge/geometry/pose2.hpp"
#include "trajudge/rank/result.hpp"
#include "trajudge/trajectory/candidates.hpp"
#include "trajudge/trajectory/centerline.hpp"
#include "trajudge/trajectory/vehicle.hpp"

// Conversions of ROS 2 message structs. They go by field names, and so need no header of ROS.
namespace trajudge::ros {

/// From builtin_interfaces/Time or Duration.
template <class Time>
Stamp to_stamp(const Time& time) {
  return std::chrono::seconds(time.sec) + Stamp(time.nanosec);
}

/// From geometry_msgs/Pose or Pose2D. The quaternion need not be of unit length.
template <class Message>
Pose2 to_pose(const Message& pose) {
  if constexpr (requires { pose.theta; }) {
    return {pose.x, pose.y, pose.theta};
  } else {
    const auto& q = pose.orientation;
    const double yaw =
        std::atan2(2 * (q.w * q.z + q.x * q.y), (q.w * q.w + q.x * q.x) - (q.y * q.y + q.z * q.z));
    return {pose.position.x, pose.position.y, yaw};
  }
}

/// From geometry_msgs/Twist or nav_2d_msgs/Twist2D.
template <class Message>
critics::Twist to_twist(const Message& twist) {
  if constexpr (requires { twist.theta; }) {
    return {twist.x, twist.y, twist.theta};
  } else {
    return {twist.linear.x, twist.linear.y, twist.angular.z};
  }
}

/// To either of the same two.
template <class Message>
Message from_twist(const critics::Twist& twist) {
  Message message{};
  if constexpr (requires { message.theta; }) {
    message.x = twist.vx;
    message.y = twist.vy;
    message.theta = twist.wz;
  } else {
    message.linear.x = twist.vx;
    message.linear.y = twist.vy;
    message.angular.z = twist.wz;
  }
  return message;
}

/// From nav_msgs/Odometry.
template <class Odometry>
EgoState to_ego(const Odometry& odometry) {
  const Pose2 pose = to_pose(odometry.pose.pose);
  return {pose.x, pose.y, pose.yaw, odometry.twist.twist.linear.x};
}

/// From nav_msgs/Path or nav_2d_msgs/Path2D.
template <class Path>
std::vector<Pose2> to_poses(const Path& path) {
  std::vector<Pose2> poses;
  poses.reserve(path.poses.size());
  for (const auto& entry : path.poses) {
    if constexpr (requires { entry.pose; }) {
      poses.push_back(to_pose(entry.pose));
    } else {
      poses.push_back(to_pose(entry));
    }
  }
  return poses;
}

/// From either of the same two.
template <class Path>
Centerline to_centerline(const Path& path) {
  Polyline points;
  for (const Pose2& pose : to_poses(path)) points.push_back(pose.position());
  return {{points}};
}

/// To nav_msgs/Path. The path and each pose get `header`.
template <class Path>
Path from_poses(std::span<const Pose2> poses, const decltype(Path::header)& header) {
  Path path{};
  path.header = header;
  for (const Pose2& pose : poses) {
    auto& stamped = path.poses.emplace_back();
    stamped.header = header;
    stamped.pose.position.x = pose.x;
    stamped.pose.position.y = pose.y;
    stamped.pose.orientation.z = std::sin(pose.yaw / 2);
    stamped.pose.orientation.w = std::cos(pose.yaw / 2);
  }
  return path;
}

/// Refills `batch` from Autoware's CandidateTrajectories, reusing its memory. The message has no
/// risks: set `batch.info(i).risk`, or let the validator grade them.
template <class CandidateTrajectories>
void read_candidates(const CandidateTrajectories& message, CandidateBatch& batch) {
  batch.clear();
  for (const auto& candidate : message.candidate_trajectories) {
    const PointColumns<double> columns =
        batch.add({.stamp = to_stamp(candidate.header.stamp)}, candidate.points.size());
    for (std::size_t i = 0; i < columns.size(); ++i) {
      const auto& point = candidate.points[i];
      const Pose2 pose = to_pose(point.pose);
      columns.t[i] = to_seconds(to_stamp(point.time_from_start));
      columns.x[i] = pose.x;
      columns.y[i] = pose.y;
      columns.yaw[i] = pose.yaw;
      columns.v[i] = point.longitudinal_velocity_mps;
      columns.v_lat[i] = point.lateral_velocity_mps;
    }
    const auto generator = std::ranges::find_if(message.generator_info, [&](const auto& known) {
      return known.generator_id.uuid == candidate.generator_id.uuid;
    });
    if (generator == message.generator_info.end()) continue;
    CandidateInfo& info = batch.info(batch.size() - 1);
    info.generator = generator->generator_name.data;
    info.id = info.generator;
  }
}

/// Autoware's ScoredCandidateTrajectories: the candidates of `message` with their scores. Throws
/// Error if `result` is not of these candidates.
template <class Scored, class CandidateTrajectories>
Scored scored_candidates(const CandidateTrajectories& message, const rank::RankerResult& result) {
  if (result.candidates.size() != message.candidate_trajectories.size()) {
    throw Error(std::to_string(result.candidates.size()) + " scores do not fit a message of " +
                std::to_string(message.candidate_trajectories.size()) + " candidates");
  }
  Scored scored{};
  scored.generator_info = message.generator_info;
  for (std::size_t i = 0; i < result.candidates.size(); ++i) {
    auto& entry = scored.scored_candidate_trajectories.emplace_back();
    entry.candidate_trajectory = message.candidate_trajectories[i];
    entry.score = static_cast<float>(result.candidates[i].score);
  }
  return scored;
}

}  // namespace trajudge::ros
