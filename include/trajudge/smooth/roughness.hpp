#pragma once

#include <array>
#include <span>
#include <vector>

#include "trajudge/smooth/motion.hpp"

namespace trajudge::smooth {

/// The size of one derivative over a motion.
struct Spread {
  double peak = 0;
  double rms = 0;
};

struct Roughness {
  double lowest = 0;  ///< Position.
  double highest = 0;
  std::array<Spread, max_order> derivative;  ///< Velocity, acceleration and jerk.
};

/// Of each column of `values`, given frame after frame. What depends on a gap is left out.
std::vector<Roughness> measure_roughness(std::span<const double> t, std::span<const double> values);

/// Of the lengths of the linear and of the angular part of the base's body velocity and of its
/// derivatives.
std::array<Roughness, 2> measure_roughness(std::span<const double> t, std::span<const Pose> base);

}  // namespace trajudge::smooth
