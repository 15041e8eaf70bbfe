#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "trajudge/geometry/se3.hpp"

namespace trajudge {

enum class JointKind : std::uint8_t { fixed, revolute, continuous, prismatic };

/// A joint that follows another: position = multiplier · that of `leader` + offset.
struct Mimic {
  std::size_t leader = 0;
  double multiplier = 1;
  double offset = 0;
};

/// A joint, with the link that it moves.
struct RobotJoint {
  std::string name;
  std::string link;
  JointKind kind = JointKind::fixed;
  std::optional<std::size_t> parent;  ///< The joint that moves the link before; none at the root.
  Pose origin;                        ///< T_parent_link at position zero.
  Vector3 axis{1, 0, 0};              ///< Of unit length, in the link's frame.
  std::optional<double> lower;        ///< rad or m
  std::optional<double> upper;
  std::optional<double> max_velocity;
  std::optional<Mimic> mimic;

  bool moves() const { return kind != JointKind::fixed; }
};

/// A tree of links.
class Robot {
 public:
  /// Throws Error if `joints` form a loop.
  explicit Robot(std::vector<RobotJoint> joints);

  std::span<const RobotJoint> joints() const { return joints_; }

  /// The joints of the links that carry no other: hands, feet, tools and sensors.
  std::vector<std::size_t> end_joints() const;

  /// T_world_link of each joint's link. There is a position for every joint, which counts unless
  /// the joint is fixed or mimics another.
  void place_links(const Pose& root, std::span<const double> positions,
                   std::span<Pose> links) const;

 private:
  std::vector<RobotJoint> joints_;
  std::vector<std::size_t> parents_first_;
};

}  // namespace trajudge
