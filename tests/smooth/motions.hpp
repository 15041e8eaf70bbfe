#pragma once

#include <cmath>
#include <random>

#include "trajudge/smooth/motion.hpp"

namespace trajudge::smooth::testing {

/// Sines of about 1 Hz with normal noise, at 100 Hz. `jitter` moves stamps by that share of a step.
inline Motion noisy_sines(std::size_t frames, std::size_t joints, double noise, double jitter = 0) {
  std::mt19937 random(7);
  std::normal_distribution<double> normal;
  std::uniform_real_distribution<double> uniform(-jitter, jitter);
  Motion motion;
  for (std::size_t k = 0; k < frames; ++k) {
    const double t = motion.t.emplace_back((static_cast<double>(k) + uniform(random)) / 100);
    for (std::size_t j = 0; j < joints; ++j) {
      const auto phase = static_cast<double>(j);
      motion.joints.push_back(std::sin((6 + 0.1 * phase) * t + phase) + noise * normal(random));
    }
  }
  return motion;
}

/// A pose whose rotation is by `angle`, about a random axis.
inline Pose random_pose(std::mt19937& random, double angle) {
  std::normal_distribution<double> normal;
  const Vector3 axis{normal(random), normal(random), normal(random)};
  return {{normal(random), normal(random), normal(random)}, so3_exp(angle / norm(axis) * axis)};
}

}  // namespace trajudge::smooth::testing
