#pragma once

#include <span>
#include <string>

#include "trajudge/io/json_writer.hpp"
#include "trajudge/replay/planned_cycle.hpp"
#include "trajudge/report/figures.hpp"

namespace trajudge::report {

/// The command, the sample window, the scores of the best two, and the rejections.
std::string plan_text(const replay::PlannedCycle& cycle);

/// A row for each candidate.
std::string candidates_text(const replay::PlannedCycle& cycle);

/// The cycle in one line.
std::string plan_line(const replay::PlannedCycle& cycle);

std::string plan_summary_text(const replay::PlanSummary& summary);

/// With `all_poses`, each candidate has its trajectory; otherwise only the best.
void write_plan_record(io::JsonWriter& json, const replay::PlannedCycle& cycle, bool all_poses,
                       bool timing);

Figures plan_figures(const replay::PlanSummary& summary);

}  // namespace trajudge::report
