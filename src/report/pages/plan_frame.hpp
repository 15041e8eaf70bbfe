#pragma once

#include "trajudge/replay/planned_cycle.hpp"
#include "trajudge/report/film.hpp"

namespace trajudge::report {

/// The robot with its fan of candidates, their totals over the velocity window, and the best ones.
/// The caller gives it its time and name.
Frame plan_frame(const replay::PlannedCycle& cycle);

/// The command and how many candidates were legal, or why none was.
std::string plan_verdict(const critics::PlanResult& result);

Polyline positions_of(std::span<const Pose2> poses, std::size_t most_points);

}  // namespace trajudge::report
