#include "trajudge/trajectory/robot.hpp"

#include "trajudge/base/error.hpp"

namespace trajudge {

Robot::Robot(std::vector<RobotJoint> joints) : joints_(std::move(joints)) {
  std::vector<std::vector<std::size_t>> children(joints_.size());
  for (std::size_t j = 0; j < joints_.size(); ++j) {
    (joints_[j].parent ? children.at(*joints_[j].parent) : parents_first_).push_back(j);
  }
  for (std::size_t i = 0; i < parents_first_.size(); ++i) {
    const auto& next = children[parents_first_[i]];
    parents_first_.insert(parents_first_.end(), next.begin(), next.end());
  }
  if (parents_first_.size() < joints_.size()) throw Error("the joints form a loop");
}

std::vector<std::size_t> Robot::end_joints() const {
  std::vector<bool> carries(joints_.size());
  for (const RobotJoint& joint : joints_) {
    if (joint.parent) carries[*joint.parent] = true;
  }
  std::vector<std::size_t> ends;
  for (std::size_t j = 0; j < joints_.size(); ++j) {
    if (!carries[j]) ends.push_back(j);
  }
  return ends;
}

void Robot::place_links(const Pose& root, std::span<const double> positions,
                        std::span<Pose> links) const {
  for (const std::size_t j : parents_first_) {
    const RobotJoint& joint = joints_[j];
    const auto& mimic = joint.mimic;
    const double position =
        mimic ? mimic->multiplier * positions[mimic->leader] + mimic->offset : positions[j];
    Pose link = (joint.parent ? links[*joint.parent] : root) * joint.origin;
    if (joint.kind == JointKind::prismatic) {
      link.translation = link * (position * joint.axis);
    } else if (joint.moves()) {
      link.rotation = link.rotation * so3_exp(position * joint.axis);
    }
    links[j] = link;
  }
}

}  // namespace trajudge
