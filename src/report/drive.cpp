#include "trajudge/report/drive.hpp"

#include <fmt/format.h>

#include <array>

#include "trajudge/report/oscillation.hpp"
#include "trajudge/report/table.hpp"
#include "trajudge/report/text.hpp"

namespace trajudge::report {
namespace {

using replay::DriveResult;
using replay::DriveStatus;

std::string facts_text(const DriveResult& drive) {
  Table table({{}, {}});
  table.add_row(
      {"driven", fmt::format("{:.2f} m, on a path of {:.2f} m", drive.length, drive.path_length)});
  table.add_row({"clearance", drive.clearance < DriveResult::max_clearance
                                  ? fmt::format("{:.2f} m from the robot's centre, at {:.2f} s",
                                                drive.clearance, drive.clearance_time)
                                  : fmt::format("{:g} m or more", drive.clearance)});
  table.add_row({"cycles", fmt::format("{}, of which {} had no legal trajectory",
                                       drive.cycles.cycles, drive.cycles.no_legal)});
  if (drive.recoveries > 0) {
    table.add_row({"recoveries", fmt::format("{}: the robot clipped an inscribed cell, where Nav2 "
                                             "would stop and run a recovery",
                                             drive.recoveries)});
  }
  if (drive.aborts > 0) {
    table.add_row({"aborts", fmt::format("{}: nothing was legal for longer than failure_tolerance, "
                                         "so Nav2 would give up",
                                         drive.aborts)});
  }
  return table.text();
}

void write_value(io::JsonWriter& json, const ParameterValue& value) {
  std::visit(
      [&]<class T>(const T& held) {
        if constexpr (std::is_same_v<T, std::vector<std::string>>) {
          json.begin_array();
          for (const std::string& item : held) json.value(item);
          json.end_array();
        } else {
          json.value(held);
        }
      },
      value);
}

}  // namespace

Table rejections_table(const DriveResult& drive) {
  Table table({{"count", Align::right}, {"critic"}, {"reason"}, {"the candidate"}});
  for (const auto& [critic, reason, count] : drive.rejections) {
    table.add_row(
        {std::to_string(count), critic, reason, std::string(critics::meaning_of(reason))});
  }
  return table;
}

std::string drive_verdict(const DriveResult& drive) {
  if (drive.status == DriveStatus::no_path) return fmt::format("No path: {}.", drive.cause);
  if (drive.status == DriveStatus::reached) {
    return fmt::format("Reached the goal in {:.2f} s.", drive.time);
  }
  return fmt::format("Stuck after {:.2f} s at ({:.2f}, {:.2f}), {:.2f} m from the goal: {}.",
                     drive.time, drive.end.x, drive.end.y, drive.goal_distance, drive.cause);
}

std::string drive_text(const DriveResult& drive) {
  std::string headline = printable(drive_verdict(drive)) + '\n';
  if (drive.status == DriveStatus::no_path) return headline;
  return headline + facts_text(drive) +
         (drive.rejections.empty() ? "" : "\nRejections\n" + rejections_table(drive).text()) +
         (drive.episodes.empty() ? "\nNo oscillation.\n"
                                 : "\nOscillation\n" + episodes_table(drive.episodes).text());
}

Table sweep_table(std::span<const replay::Trial> trials) {
  std::vector<Column> columns{{"rank", Align::right}};
  for (const auto& entry : trials.front().values.entries())
    columns.push_back({entry.first, Align::right});
  columns.push_back({"outcome"});
  for (const char* heading :
       {"time s", "length m", "clearance m", "episodes", "recoveries", "no legal"}) {
    columns.push_back({heading, Align::right});
  }
  Table table(std::move(columns));
  std::size_t rank = 0;
  for (const auto& [values, drive, number] : trials) {
    std::vector<std::string> row{std::to_string(++rank)};
    for (const auto& entry : values.entries()) row.push_back(to_string(entry.second.value));
    row.push_back(drive.status == DriveStatus::stuck
                      ? fmt::format("stuck {:.1f} m short", drive.goal_distance)
                      : std::string(to_string(drive.status)));
    if (drive.status != DriveStatus::no_path) {
      row.insert(row.end(),
                 {fmt::format("{:.2f}", drive.time), fmt::format("{:.2f}", drive.length),
                  fmt::format("{:.2f}", drive.clearance), std::to_string(drive.episodes.size()),
                  std::to_string(drive.recoveries), std::to_string(drive.cycles.no_legal)});
    }
    table.add_row(std::move(row));
  }
  return table;
}

std::string sweep_text(std::span<const replay::Trial> trials) {
  return fmt::format("{}, the best first\n{}\nWith the best:\n{}", counted(trials.size(), "drive"),
                     sweep_table(trials).text(), drive_text(trials.front().result));
}

void write_drive_record(io::JsonWriter& json, const replay::Trial& trial, bool timing) {
  const DriveResult& drive = trial.result;
  json.begin_object().field("status", to_string(drive.status));
  if (!drive.cause.empty()) json.field("cause", drive.cause);
  json.field("time", drive.time).field("length", drive.length);
  write_episodes(json.key("episodes"), drive.episodes);
  json.field("path_length", drive.path_length);
  json.field("end", std::array{drive.end.x, drive.end.y, drive.end.yaw});
  json.field("goal_distance", drive.goal_distance);
  json.field("clearance",
             drive.status == DriveStatus::no_path ? std::nullopt : std::optional(drive.clearance));
  json.field("cycles", drive.cycles.cycles).field("no_legal", drive.cycles.no_legal);
  json.field("recoveries", drive.recoveries).field("aborts", drive.aborts);
  json.field("vetoed_choices", drive.cycles.vetoed_choices).key("rejections").begin_array();
  for (const auto& [critic, reason, count] : drive.rejections) {
    json.begin_object()
        .field("critic", critic)
        .field("reason", reason)
        .field("count", count)
        .end_object();
  }
  json.end_array();
  if (!trial.values.entries().empty()) {
    json.key("parameters").begin_object();
    for (const auto& [key, entry] : trial.values.entries()) write_value(json.key(key), entry.value);
    json.end_object();
  }
  if (timing) {
    json.field("compute_us", std::chrono::duration<double, std::micro>(drive.compute_time).count());
  }
  json.end_object().end_line();
}

Figures drive_figures(const DriveResult& drive) {
  return {{"failed", drive.status == DriveStatus::reached ? 0.0 : 1.0},
          {"time", drive.time},
          {"length", drive.length},
          {"episodes", static_cast<double>(drive.episodes.size())},
          {"no_legal", static_cast<double>(drive.cycles.no_legal)},
          {"recoveries", static_cast<double>(drive.recoveries)},
          {"aborts", static_cast<double>(drive.aborts)},
          {"vetoed_choices", static_cast<double>(drive.cycles.vetoed_choices)}};
}

}  // namespace trajudge::report
