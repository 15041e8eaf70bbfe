#pragma once

#include <span>
#include <string>

#include "trajudge/critics/episodes.hpp"
#include "trajudge/io/json_writer.hpp"
#include "trajudge/io/motion_log.hpp"
#include "trajudge/replay/critic_step.hpp"
#include "trajudge/report/figures.hpp"
#include "trajudge/report/table.hpp"

namespace trajudge::report {

/// The sum of their durations, in seconds.
double oscillating_time(std::span<const critics::Episode> episodes);

/// Writes a JSON list.
void write_episodes(io::JsonWriter& json, std::span<const critics::Episode> episodes);

/// Writes the episodes, counts and timing as fields of an object that is open.
void write_findings(io::JsonWriter& json, const critics::OscillationFindings& findings);

/// Writes the bans and the verdict as fields of an object that is open.
void write_critic_step(io::JsonWriter& json, const replay::CriticStep& step);

/// Such as "left and right on the spot".
std::string_view meaning_of(critics::EpisodeKind kind);

/// A row for each episode, with times counted from `origin`.
Table episodes_table(std::span<const critics::Episode> episodes, Stamp origin = {});

/// What was read, the episodes with what their kinds mean, and the timing of the loop.
std::string findings_text(const critics::OscillationFindings& findings,
                          const io::MotionSources& sources, Stamp first_stamp);

/// A line for each veto, new ban and lifted ban; empty for most steps.
std::string critic_step_text(const replay::CriticStep& step);

/// What the log cannot show is not a number, and so fails any limit.
Figures oscillation_figures(const critics::OscillationFindings& findings, std::size_t rejected);

}  // namespace trajudge::report
