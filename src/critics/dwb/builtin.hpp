#pragma once

#include <memory>

#include "trajudge/critics/trajectory_critic.hpp"

namespace trajudge::critics {

std::unique_ptr<TrajectoryCritic> make_base_obstacle(const CriticSetup& setup);
std::unique_ptr<TrajectoryCritic> make_obstacle_footprint(const CriticSetup& setup);

/// Registers PathDist, GoalDist, PathAlign and GoalAlign.
void add_distance_critics(CriticRegistry& registry);

/// The bans of `critic` if it is the oscillation critic, or null.
const OscillationCritic* as_oscillation_critic(const TrajectoryCritic& critic);

}  // namespace trajudge::critics
