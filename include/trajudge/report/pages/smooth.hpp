#pragma once

#include <string>

#include "trajudge/report/page.hpp"
#include "trajudge/smooth/assessment.hpp"

namespace trajudge::report {

/// Each joint before and after, with its derivatives, limits and glitches. `subject` names the
/// motion.
Section smooth_section(const smooth::Outcome& outcome, const std::string& subject);

}  // namespace trajudge::report
