#include "trajudge/evaluate/editing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "trajudge/base/error.hpp"

namespace trajudge::evaluate {
namespace {

std::vector<std::size_t> evenly_spread(std::size_t size, std::size_t at_most) {
  if (at_most == 0) throw Error("--downsample: give 1 or more");
  std::vector<std::size_t> indices(std::min(size, at_most));
  std::iota(indices.begin(), indices.end(), 0);
  if (size <= at_most || at_most == 1) return indices;
  const double step = static_cast<double>(size - 1) / static_cast<double>(at_most - 1);
  for (std::size_t& index : indices) {
    index = static_cast<std::size_t>(static_cast<double>(index) * step);
  }
  indices.back() = size - 1;
  return indices;
}

std::vector<std::size_t> filter_motion(const PoseSeries& poses,
                                       std::span<const std::size_t> indices,
                                       const MotionFilter& filter) {
  if (filter.distance < 0 || filter.angle < 0) {
    throw Error("--motion_filter: give a distance and an angle of 0 or more");
  }
  std::vector<std::size_t> kept{indices.front()};
  double travelled = 0;
  double travelled_when_kept = 0;
  for (std::size_t k = 1; k < indices.size(); ++k) {
    const std::size_t i = indices[k];
    travelled += norm(poses.position(i) - poses.position(indices[k - 1]));
    if (travelled - travelled_when_kept >= filter.distance ||
        geodesic_angle(poses.orientation(kept.back()), poses.orientation(i)) >= filter.angle) {
      kept.push_back(i);
      travelled_when_kept = travelled;
    }
  }
  return kept;
}

Pose projected(const Pose& pose, Plane plane) {
  const auto& [x, y, z] = pose.translation;
  const Matrix3 r = to_matrix(pose.rotation);
  // With x upright, yaw and roll are one turn, which counts as roll.
  const bool upright = r.x.x * r.x.x + r.y.x * r.y.x <= 0x1p-100;
  if (plane == Plane::xy) {
    return {{x, y, 0}, so3_exp(Vector3{0, 0, upright ? 0 : std::atan2(r.y.x, r.x.x)})};
  }
  if (plane == Plane::xz) return {{x, 0, z}, so3_exp(Vector3{0, std::atan2(r.x.z, r.z.z), 0})};
  const double roll = upright ? std::atan2(-r.y.z, r.y.y) : std::atan2(r.z.y, r.z.z);
  return {{0, y, z}, so3_exp(Vector3{roll, 0, 0})};
}

}  // namespace

std::vector<std::size_t> thinned_indices(const PoseSeries& poses, const Thinning& thinning) {
  std::vector<std::size_t> indices =
      evenly_spread(poses.size(), thinning.at_most.value_or(SIZE_MAX));
  if (thinning.motion && !indices.empty())
    indices = filter_motion(poses, indices, *thinning.motion);
  return indices;
}

void transform_left(PoseSeries& poses, const Similarity& transform) {
  const auto [shift, turn] = transform.motion;
  const Matrix3 matrix = to_matrix(turn);
  const Quaternion body_turn = poses.has_orientations ? turn : Quaternion{};
  const double scale = transform.scale;
  // With so few columns in a loop, the compiler checks them for overlap and vectorises it.
  for (std::size_t i = 0; i < poses.size(); ++i) {
    poses.set_position(i, scale * (matrix * poses.position(i)) + shift);
  }
  for (std::size_t i = 0; i < poses.size(); ++i) {
    poses.set_orientation(i, body_turn * poses.orientation(i));
  }
}

void transform_right(PoseSeries& poses, const Pose& transform, bool propagate) {
  if (!poses.has_orientations) {
    throw Error(fmt::format("{}: has no orientations, so its body frame is unknown", poses.name));
  }
  Pose previous = poses.pose(0);
  if (!propagate) poses.set_pose(0, previous * transform);
  for (std::size_t i = 1; i < poses.size(); ++i) {
    const Pose pose = poses.pose(i);
    Pose moved = (propagate ? poses.pose(i - 1) * between(previous, pose) : pose) * transform;
    moved.rotation = normalized(moved.rotation);
    poses.set_pose(i, moved);
    previous = pose;
  }
}

void project(PoseSeries& poses, Plane plane) {
  for (std::size_t i = 0; i < poses.size(); ++i) poses.set_pose(i, projected(poses.pose(i), plane));
}

void shift_time(PoseSeries& poses, double seconds) {
  const Stamp shift = stamp_from_seconds(seconds);
  for (double& time : poses.times) time += seconds;
  for (Stamp& stamp : poses.stamps) stamp += shift;
}

PoseSeries merged(std::span<const PoseSeries> parts) {
  PoseSeries all{.name = "merged_trajectory"};
  for (const PoseSeries& part : parts) {
    if (!part.timed()) throw Error(fmt::format("{}: has no stamps to merge by", part.name));
    all.has_orientations = all.has_orientations && part.has_orientations;
    for (std::size_t i = 0; i < part.size(); ++i) {
      all.push_back(part.pose(i));
      all.times.push_back(part.times[i]);
      all.stamps.push_back(part.stamp(i));
    }
  }
  std::vector<std::size_t> order(all.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t i) { return std::pair(all.stamps[i], i); });
  all.keep(order);
  return all;
}

}  // namespace trajudge::evaluate
