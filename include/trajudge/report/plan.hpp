#pragma once

#include <span>
#include <string>

#include "trajudge/io/json_writer.hpp"
#include "trajudge/replay/planned_cycle.hpp"
#include "trajudge/report/figures.hpp"
#include "trajudge/report/table.hpp"

namespace trajudge::report {

/// Such as "vx 0.260, vy 0.000, wz -0.053".
std::string twist_text(const critics::Twist& twist);

/// The range of each axis, and what bounds it.
Table window_table(const critics::PlanResult& result);

/// A row for each critic and reason, with its first case.
Table rejections_table(const replay::PlannedCycle& cycle);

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
