#include "trajudge/report/oscillation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "trajudge/report/table.hpp"
#include "trajudge/report/text.hpp"

namespace trajudge::report {
namespace {

using critics::Axis;
using critics::Episode;

std::string direction_of(const critics::Ban& ban) {
  return fmt::format("{}{}", ban.sign > 0 ? '+' : '-', to_string(ban.axis));
}

void write_bans(io::JsonWriter& json, const replay::CriticStep::Bans& bans) {
  json.begin_array();
  for (const std::optional<critics::Ban>& ban : bans) {
    if (ban) json.value(direction_of(*ban));
  }
  json.end_array();
}

std::string legend(std::span<const Episode> episodes) {
  std::string text;
  for (std::size_t index = 0; index <= static_cast<std::size_t>(critics::EpisodeKind::chatter);
       ++index) {
    const auto kind = static_cast<critics::EpisodeKind>(index);
    if (std::ranges::count(episodes, kind, &Episode::kind) == 0) continue;
    text += fmt::format("  {}: {}\n", to_string(kind), meaning_of(kind));
  }
  return text;
}

std::string source_line(std::string_view label, std::size_t count, const std::string& source) {
  if (count == 0) return fmt::format("{}: none\n", label);
  return fmt::format("{}: {}{}{}\n", label, counted(count, "record"),
                     source.empty() ? "" : " from ", printable(source));
}

std::string timing_text(const critics::OscillationFindings& findings) {
  const critics::LoopTiming& timing = findings.timing;
  std::string text;
  if (timing.command_rate) {
    text += fmt::format("Command rate: {:.1f} Hz", *timing.command_rate);
    if (timing.mean_command_rate) {
      text += fmt::format("; while moving, {:.1f} Hz on average with a longest gap of {:.2f} s",
                          *timing.mean_command_rate, *timing.longest_gap);
    }
    text += '\n';
  }
  if (findings.commands == 0 || findings.odometry == 0) return text;
  return text + "Lag from command to odometry: " +
         (timing.lag ? fmt::format("{:.2f} s\n", *timing.lag) : "the log does not show it\n");
}

}  // namespace

double oscillating_time(std::span<const Episode> episodes) {
  double seconds = 0;
  for (const Episode& episode : episodes) seconds += to_seconds(episode.end - episode.start);
  return seconds;
}

void write_episodes(io::JsonWriter& json, std::span<const Episode> episodes) {
  json.begin_array();
  for (const Episode& episode : episodes) {
    json.begin_object().field("start", episode.start).field("end", episode.end);
    json.field("axis", to_string(episode.axis)).field("kind", to_string(episode.kind));
    json.field("flips", episode.flips).field("period", episode.period);
    json.field("amplitude", episode.amplitude).field("travel", episode.travel);
    json.field("net_progress", episode.net_progress).field("net_turn", episode.net_turn);
    json.key("source").value(episode.commanded ? "command" : "odometry");
    json.key("other_axes").begin_array();
    for (const Axis axis : episode.other_axes) json.value(to_string(axis));
    json.end_array().end_object();
  }
  json.end_array();
}

void write_findings(io::JsonWriter& json, const critics::OscillationFindings& findings) {
  write_episodes(json.key("episodes"), findings.episodes);
  json.field("duration", findings.duration);
  json.field("commands", findings.commands).field("odometry", findings.odometry);
  const critics::LoopTiming& timing = findings.timing;
  json.field("command_rate", timing.command_rate)
      .field("mean_command_rate", timing.mean_command_rate);
  json.field("longest_gap", timing.longest_gap).field("lag", timing.lag);
}

void write_critic_step(io::JsonWriter& json, const replay::CriticStep& step) {
  write_bans(json.key("rejected"), step.before);
  json.field("command_rejected", step.veto.has_value());
  write_bans(json.key("rejected_after"), step.after);
}

std::string_view meaning_of(critics::EpisodeKind kind) {
  constexpr std::array<std::string_view, 5> meanings{
      "back and forth over a few centimetres",
      "back and forth over more than the 5 cm that lift the critic's ban by default",
      "left and right on the spot", "left and right while driving",
      "the command flips, and the robot does not follow"};
  return meanings[static_cast<std::size_t>(kind)];
}

Table episodes_table(std::span<const Episode> episodes, Stamp origin) {
  constexpr Align right = Align::right;
  Table table({{"start, s", right},
               {"end, s", right},
               {"axis"},
               {"kind"},
               {"flips", right},
               {"period", right},
               {"amplitude", right},
               {"swing", right},
               {"net progress", right}});
  for (const Episode& episode : episodes) {
    const std::string_view unit = episode.axis == Axis::theta ? "rad" : "m";
    std::string axes(to_string(episode.axis));
    for (const Axis axis : episode.other_axes) axes += fmt::format(", {}", to_string(axis));
    table.add_row({fmt::format("{:.2f}", to_seconds(episode.start - origin)),
                   fmt::format("{:.2f}", to_seconds(episode.end - origin)), axes,
                   std::string(to_string(episode.kind)), std::to_string(episode.flips),
                   fmt::format("{:.2f} s", episode.period),
                   fmt::format("{:.2f} {}/s", episode.amplitude, unit),
                   fmt::format("{:.3f} {}", episode.travel, unit),
                   fmt::format("{:.2f} m", episode.net_progress)});
  }
  return table;
}

std::string findings_text(const critics::OscillationFindings& findings,
                          const io::MotionSources& sources, Stamp first_stamp) {
  std::string text = source_line("Commands", findings.commands, sources.commands) +
                     source_line("Odometry", findings.odometry, sources.odometry) + '\n';
  const std::span episodes(findings.episodes);
  if (episodes.empty()) {
    text += fmt::format("No oscillation in {:.1f} s.\n", findings.duration);
  } else {
    const bool is_date = first_stamp > std::chrono::days(365) && findings.clock_restarts == 0;
    text += fmt::format("{}, for {:.1f} s of {:.1f} s.", counted(episodes.size(), "episode"),
                        oscillating_time(episodes), findings.duration);
    if (is_date) text += fmt::format(" Times count from {} s.", format_seconds(first_stamp));
    text +=
        '\n' + episodes_table(episodes, is_date ? first_stamp : Stamp{}).text() + legend(episodes);
  }
  const std::string timing = timing_text(findings);
  return timing.empty() ? text : text + '\n' + timing;
}

std::string critic_step_text(const replay::CriticStep& step) {
  std::string text;
  const auto add = [&](const std::string& event) {
    text += fmt::format("{} s: {}\n", format_seconds(step.stamp), event);
  };
  if (step.veto) {
    add(fmt::format("the command ({:.3g}, {:.3g}, {:.3g}) is rejected, as {} is banned",
                    step.command.vx, step.command.vy, step.command.wz, direction_of(*step.veto)));
  }
  for (std::size_t axis = 0; axis < step.after.size(); ++axis) {
    const std::optional<critics::Ban>& before = step.before[axis];
    const std::optional<critics::Ban>& after = step.after[axis];
    if (after && (!before || before->sign != after->sign)) add(to_string(*after));
    if (before && !after) add(direction_of(*before) + " is allowed again");
  }
  return text;
}

Figures oscillation_figures(const critics::OscillationFindings& findings, std::size_t rejected) {
  constexpr double unknown = std::numeric_limits<double>::quiet_NaN();
  double flips = 0;
  for (const Episode& episode : findings.episodes) flips += static_cast<double>(episode.flips);
  return {{"episodes", static_cast<double>(findings.episodes.size())},
          {"flips", flips},
          {"oscillating_time", oscillating_time(findings.episodes)},
          {"longest_gap", findings.timing.longest_gap.value_or(unknown)},
          {"lag", findings.timing.lag.value_or(unknown)},
          {"rejected", static_cast<double>(rejected)}};
}

}  // namespace trajudge::report
