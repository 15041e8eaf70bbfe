#pragma once

#include <cstddef>

#include "trajudge/critics/trajectory_critic.hpp"

namespace trajudge::critics {

/// Adds `raw` × `weight` to `totals`, moves `raw` to `reported` and leaves it 0, for `stride`
/// candidates. As in Nav2, a total is rounded to single precision after each critic. Returns the
/// candidates whose totals cannot be compared: those that are not a number, or −∞.
CandidateSet add_weighted(double* raw, double weight, std::size_t stride, float* totals,
                          float* reported);

}  // namespace trajudge::critics
