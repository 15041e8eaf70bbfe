#pragma once

#include <vector>

#include "critics/episodes/runs.hpp"

namespace trajudge::critics {

/// Names each run that oscillates, and makes one episode of those that coincide. `resolution` is
/// the shortest swing that the odometry can show on each axis.
std::vector<Episode> episodes_of(const std::vector<Run>& runs, const Twist& resolution);

}  // namespace trajudge::critics
