#include "trajudge/report/scenario_run.hpp"

#include <fmt/format.h>

#include <map>

#include "trajudge/report/rank_summary.hpp"
#include "trajudge/report/table.hpp"
#include "trajudge/report/text.hpp"

namespace trajudge::report {
namespace {

std::string winners(const replay::RankSummary& summary) {
  std::map<std::string, std::size_t> wins;
  for (const auto& [id, winner] : summary.wins) wins[winner.generator] += winner.count;
  Table table({{"followed"}, {"cycles", Align::right}});
  for (const auto& [generator, count] : wins) table.add_row({generator, fmt::to_string(count)});
  return table.text();
}

std::string collisions(const replay::ScenarioOutcome& drive) {
  std::string text = fmt::format("Collisions at fault: {}\n", drive.collisions_at_fault());
  for (const auto& [object, time, at_fault] : drive.collisions) {
    text += fmt::format("  {:.2f} s: {} {}{}\n", time, at_fault ? "ran into" : "was struck by",
                        printable(object), at_fault ? "" : ", from behind or while standing");
  }
  return text;
}

}  // namespace

std::string scenario_run_text(const ScenarioRun& run) {
  const replay::ScenarioOutcome& drive = run.drive;
  std::string text =
      printable(fmt::format("{}, problem {}: {}, {}.", run.scenario.name, run.problem,
                            counted(run.scenario.lanes.size(), "lanelet"),
                            counted(run.scenario.obstacles.size(), "obstacle")));
  text += fmt::format("\nDrove {:.1f} m in {:.1f} s at {:.1f} m/s", drive.distance, drive.duration,
                      drive.distance / drive.duration);
  if (drive.traffic_speed)
    text += fmt::format("; the cars around it made {:.1f} m/s", *drive.traffic_speed);
  text += fmt::format(".\n\n{}\nStatus: {}\n", winners(run.summary), to_string(drive.status));
  text += drive.goal_time ? fmt::format("At the goal's place: after {:.1f} s\n", *drive.goal_time)
                          : "At the goal's place: never\n";
  return text + collisions(drive) +
         fmt::format("Cycles off the road: {}\n", drive.off_road_cycles) + risks_text(run.summary);
}

void write_scenario_run(io::JsonWriter& json, const ScenarioRun& run, bool with_timing) {
  const replay::ScenarioOutcome& drive = run.drive;
  json.begin_object().field("status", to_string(drive.status)).field("cycles", drive.cycles);
  json.field("distance", drive.distance).field("duration", drive.duration);
  json.field("collisions_at_fault", drive.collisions_at_fault())
      .field("off_road_cycles", drive.off_road_cycles);
  json.field("unsafe_cycles", run.summary.unsafe.count).field("traffic_speed", drive.traffic_speed);
  json.field("has_route", drive.has_route).field("goal_time", drive.goal_time);
  json.key("collisions").begin_array();
  for (const auto& [object, time, at_fault] : drive.collisions) {
    json.begin_object()
        .field("object", object)
        .field("time", time)
        .field("at_fault", at_fault)
        .end_object();
  }
  json.end_array().field("scenario", run.scenario.name).field("problem", run.problem);
  json.field("lanelets", run.scenario.lanes.size())
      .field("obstacles", run.scenario.obstacles.size());
  if (with_timing)
    json.field("compute_us",
               std::chrono::duration<double, std::micro>(run.summary.compute_time).count());
  json.end_object().end_line();
}

Figures scenario_run_figures(const replay::ScenarioOutcome& drive,
                             const replay::RankSummary& summary) {
  return {{"cycles", static_cast<double>(drive.cycles)},
          {"distance", drive.distance},
          {"collisions", static_cast<double>(drive.collisions.size())},
          {"collisions_at_fault", static_cast<double>(drive.collisions_at_fault())},
          {"off_road_cycles", static_cast<double>(drive.off_road_cycles)},
          {"unsafe_cycles", static_cast<double>(summary.unsafe.count)}};
}

}  // namespace trajudge::report
