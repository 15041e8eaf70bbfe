#pragma once

#include "trajudge/report/pages/rank.hpp"
#include "trajudge/report/scenario_run.hpp"

namespace trajudge::report {

/// Finishes the page that watched `run`, and leads with how the drive went.
Section scenario_section(RankPage& page, const ScenarioRun& run);

}  // namespace trajudge::report
