#pragma once

#include <optional>
#include <string>
#include <vector>

#include "trajudge/smooth/roughness.hpp"
#include "trajudge/smooth/smoother.hpp"
#include "trajudge/trajectory/robot.hpp"

namespace trajudge::smooth {

/// How far smoothing moved something, in rad or m. Gaps in the input do not count.
struct Change {
  double largest = 0;
  std::size_t frame = 0;  ///< Of the largest.
  double rms = 0;
};

/// A joint, or the translation or rotation of the base.
struct Comparison {
  Roughness before;
  Roughness after;
  Change change;
  std::size_t filled = 0;  ///< The values that the input lacked.
};

struct Assessment {
  std::vector<Comparison> joints;
  std::optional<std::array<Comparison, 2>> base;  ///< Translation, then rotation.
  std::vector<Glitch> suspects;                   ///< By frame; empty if glitches were rejected.

  /// All joints as one: the highest peaks, the RMS over all of them, and the largest change.
  Comparison all_joints() const;
};

/// Compares `input` with what smooth() made of it under `options`.
Assessment assess(const MotionView& input, const Options& options, const Result& result);

struct LinkChange {
  std::string link;
  Change change;  ///< Of its origin in the world.
};

/// How far each end link of `robot` lies from where it was. `robot_joints` tells the robot's joint
/// for each of the motion's; its others stay at 0.
std::vector<LinkChange> end_link_changes(const Robot& robot,
                                         std::span<const std::size_t> robot_joints,
                                         const MotionView& before, const MotionView& after);

/// A motion before and after smoothing, with all that a table or a plot shows of it.
struct Outcome {
  Motion input;
  Options options;  ///< With the name and the limits of each joint.
  Result result;
  Assessment assessment;
  std::vector<LinkChange> end_links;  ///< Empty without a robot.
  double compute_us = 0;              ///< The time that smooth() took.
  double assess_us = 0;               ///< The time that the two members before took.

  MotionView output() const { return {input.t, result.joints, result.base}; }
};

}  // namespace trajudge::smooth
