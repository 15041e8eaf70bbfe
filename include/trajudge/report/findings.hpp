#pragma once

#include <string>

#include "trajudge/io/json_writer.hpp"
#include "trajudge/replay/ranked_cycle.hpp"

namespace trajudge::report {

/// "collision", or for one rule of a check "feasibility.speed_limit".
std::string name_of(const validate::NotRun& skipped);

/// Such as "off_road at 2.10 s".
std::string brief(const validate::Finding& finding, const replay::Cycle& cycle);

/// A table of the findings of the candidates in `order`, and what was not checked. Empty if the
/// validator did not run.
std::string findings_text(const replay::RankedCycle& step, std::span<const std::size_t> order);

/// The list of one candidate's findings.
void write_findings(io::JsonWriter& json, const replay::RankedCycle& step, std::size_t candidate);

}  // namespace trajudge::report
