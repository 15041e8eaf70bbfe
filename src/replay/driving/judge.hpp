#pragma once

#include "trajudge/replay/scenario_drive.hpp"

namespace trajudge::replay {

/// Judges a path with a pose for each of the sampler's steps from `start` on.
ScenarioOutcome judge_drive(const Scenario& scenario, const std::shared_ptr<const Road>& road,
                            const Vehicle& vehicle, Stamp start, const std::vector<EgoState>& path);

}  // namespace trajudge::replay
