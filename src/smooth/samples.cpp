#include "smooth/samples.hpp"

#include "smooth/gaps.hpp"

namespace trajudge::smooth {

Samples::Samples(const MotionView& input, const Options& options) : input_(input) {
  if (!input.base.empty()) base.emplace(input.base);
  std::vector<std::size_t> continuous;
  for (std::size_t j = 0; j < options.joints.size(); ++j) {
    if (options.joints[j].continuous) continuous.push_back(j);
  }
  if (continuous.empty()) return;
  copy_joints();
  unwrap(changed_, options.joints.size(), continuous);
}

void Samples::remove_joint_value(std::size_t frame, std::size_t joint) {
  copy_joints();
  changed_[frame * input_.joint_count() + joint] = std::nan("");
}

void Samples::copy_joints() {
  if (changed_.empty()) changed_.assign(input_.joints.begin(), input_.joints.end());
}

}  // namespace trajudge::smooth
