#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "trajudge/base/warnings.hpp"
#include "trajudge/smooth/motion.hpp"
#include "trajudge/smooth/options.hpp"

namespace trajudge::smooth {

/// Neighbouring frames in which a joint is held at a limit.
struct LimitContact {
  std::size_t joint = 0;
  std::size_t order = 0;  ///< Of the derivative; 0 for the position.
  double limit = 0;       ///< With the sign of its side.
  std::size_t first_frame = 0;
  std::size_t last_frame = 0;
};

/// A sample that lies far off the smooth course of its neighbours.
struct Glitch {
  std::size_t frame = 0;
  std::optional<std::size_t> joint;  ///< None for the base.
  double size = 0;                   ///< How far off, in rad or m.

  /// By frame, then joint.
  friend auto operator<=>(const Glitch&, const Glitch&) = default;
};

/// The cutoffs that were used, in Hz. Where weights were given instead there is none.
struct Strength {
  bool automatic = false;
  std::optional<double> cutoff_hz;  ///< That of most joints.
  std::vector<std::optional<double>> joints;
  std::optional<double> base_translation;
  std::optional<double> base_rotation;
};

struct Result {
  std::vector<double> joints;  ///< Frame after frame, at the input's stamps and without gaps.
  std::vector<Pose> base;      ///< Each quaternion has the sign of the input's.
  double joint_cost = 0;
  double base_cost = 0;
  Strength strength;
  std::vector<LimitContact> contacts;  ///< By joint, order and frame.
  std::vector<Glitch> set_aside;       ///< By frame; empty unless glitches are rejected.
  Warnings warnings;

  double cost() const { return joint_cost + base_cost; }
};

/// The motion that best trades staying near `input` against being smooth, within the limits.
/// Time and memory are linear in the number of frames. Throws Error, naming the joint and the
/// frame, for bad input and for limits that the pinned frames do not allow.
Result smooth(const MotionView& input, const Options& options = {});

/// The same, reusing the memory of `result`, which `input` must not point into.
void smooth(const MotionView& input, const Options& options, Result& result);

}  // namespace trajudge::smooth
