#pragma once

#include <optional>
#include <vector>

#include "trajudge/replay/guide.hpp"

namespace trajudge::replay {

/// The guide along `line`, with the top speed of ScenarioOptions.
Guide guide_of(const Scenario& scenario, const PlanningProblem& problem,
               std::vector<Guide::Waypoint> line, std::optional<double> top_speed);

}  // namespace trajudge::replay
