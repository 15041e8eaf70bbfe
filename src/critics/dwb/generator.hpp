#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "critics/dwb/rollout.hpp"

namespace trajudge::critics {

/// Samples the twists of a cycle and rolls them out in batches that share their headings.
class TrajectoryGenerator {
 public:
  explicit TrajectoryGenerator(const SamplingOptions& options);

  /// Fills `window` and returns the number of candidates.
  std::size_t sample(const Pose2& pose, const Twist& velocity,
                     std::array<AxisWindow, axes.size()>& window);

  /// Rolls out each candidate of the last sample() once.
  void for_each_batch(BatchVisitor visit);

 private:
  /// A pair of vx and vy, which is tried with each turn rate.
  struct Translation {
    Point2 velocity;
    std::uint32_t steps;
    std::uint32_t first_candidate;
    std::uint8_t kind;  ///< Selects the turn rates that it may have.
  };

  struct Turn {
    double wz;
    /// For each kind of translation, how many turn rates before this one it may have; −1 if it may
    /// not have this one.
    std::array<int, 4> rank;
  };

  std::array<std::uint32_t, 4> rank_turns();

  SamplingOptions options_;
  Rollout rollout_;
  std::array<std::vector<double>, axes.size()> samples_;
  std::vector<Translation> translations_;  ///< By rising steps.
  std::vector<Turn> turns_;
};

}  // namespace trajudge::critics
