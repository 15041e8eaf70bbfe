#pragma once

#include <optional>
#include <vector>

#include "smooth/base.hpp"
#include "trajudge/smooth/options.hpp"

namespace trajudge::smooth {

/// A motion as the solvers see it: continuous joints unwrapped, and the base in columns.
class Samples {
 public:
  Samples(const MotionView& input, const Options& options);

  std::span<const double> joints() const { return changed_.empty() ? input_.joints : changed_; }
  void remove_joint_value(std::size_t frame, std::size_t joint);

  std::optional<PoseColumns> base;

 private:
  void copy_joints();

  MotionView input_;
  std::vector<double> changed_;  ///< The joints, once they differ from the input's.
};

}  // namespace trajudge::smooth
