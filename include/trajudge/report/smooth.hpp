#pragma once

#include <string>

#include "trajudge/report/figures.hpp"
#include "trajudge/smooth/assessment.hpp"

namespace trajudge::report {

/// The figures on which a user can set limits. Their keys are the same for every outcome.
Figures smooth_figures(const smooth::Outcome& outcome);

/// The summary for a person.
std::string smooth_text(const smooth::Outcome& outcome);

/// One line of JSON.
std::string smooth_json(const smooth::Outcome& outcome, bool timing);

}  // namespace trajudge::report
