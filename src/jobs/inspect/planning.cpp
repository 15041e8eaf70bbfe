// What a planner chose: cycles of candidates, scenarios and DWB queries.

#include <array>

#include "jobs/inspect/inspector.hpp"
#include "trajudge/io/commonroad.hpp"
#include "trajudge/io/plan_queries.hpp"
#include "trajudge/jobs/plan.hpp"
#include "trajudge/jobs/simulate.hpp"

namespace trajudge::jobs {
namespace {

RankerSetup ranker_setup(const InspectJob& job) {
  return {job.parameter_files, job.overrides, job.threads};
}

void tell_ranking(Inspector& inspector, const replay::RankSummary& summary) {
  const auto tell = [&](Severity severity, std::string_view what, const replay::CycleSet& cycles) {
    if (cycles.count == 0) return;
    const std::string first = std::to_string(cycles.stretches.front().first);
    inspector.find(severity,
                   fmt::format("{} in {} of {}, first in cycle {}", what, cycles.count,
                               counted(summary.cycles, "cycle"), first),
                   {"--cycle", first});
  };
  tell(Severity::problem, "the winner is unsafe", summary.unsafe);
  tell(Severity::problem, "no candidate is valid", summary.no_candidate);
  for (const auto& [check, flagged] : summary.flagged) {
    if (!flagged.shadow)
      tell(Severity::warning, "the winner is flagged for " + check, flagged.winners);
  }
  for (const auto& [reason, invalids] : summary.invalid) {
    tell(Severity::warning, fmt::format("a candidate is invalid ({})", to_string(reason)),
         invalids.cycles);
  }
  tell(Severity::warning, "nobody checked the winner for collisions", summary.unchecked);
  const bool restless = summary.generator_changes >= 5 &&
                        static_cast<double>(summary.generator_changes) > summary.elapsed;
  inspector.find(
      restless ? Severity::warning : Severity::note,
      fmt::format("{} ranked in {}; the winner changes {}, {} to another generator",
                  counted(summary.candidates, "candidate"), counted(summary.cycles, "cycle"),
                  counted(summary.changes, "time"), summary.generator_changes),
      summary.changes > 0 ? Words{"--changes"} : Words{});
}

void tell_drive(Inspector& inspector, const replay::ScenarioOutcome& drive) {
  for (const auto& [object, time, at_fault] : drive.collisions) {
    inspector.find(at_fault ? Severity::problem : Severity::warning,
                   fmt::format("the simulated car {} obstacle {} at {:.1f} s",
                               at_fault ? "hits" : "is hit by", object, time));
  }
  if (drive.off_road_cycles > 0) {
    inspector.find(Severity::problem, "the simulated car is off the road in " +
                                          counted(drive.off_road_cycles, "cycle"));
  }
  inspector.find(Severity::note, fmt::format("the simulated car drives {:.1f} m in {:.1f} s",
                                             drive.distance, drive.duration));
}

void list_scenario(Inspector& inspector, const replay::Scenario& scenario) {
  inspector.result.summary =
      fmt::format("a CommonRoad {} scenario, {}, with {} and {} over {:.1f} s", scenario.version,
                  scenario.name, counted(scenario.lanes.size(), "lanelet"),
                  counted(scenario.obstacles.size(), "obstacle"), scenario.duration());
  constexpr std::array roles{"static", "dynamic", "environment", "phantom"};
  std::map<std::pair<std::string, std::string>, std::size_t> counts;
  for (const replay::Obstacle& obstacle : scenario.obstacles) {
    ++counts[{roles.at(static_cast<std::size_t>(obstacle.role)), obstacle.type}];
  }
  Inventory obstacles{"obstacles", {"role", "type", "count"}};
  for (const auto& [kind, count] : counts)
    obstacles.rows.push_back({kind.first, kind.second, count});
  inspector.list(std::move(obstacles));
  Inventory problems{"tasks", {"planning problem", "x, m", "y, m", "speed, m/s", "goals"}};
  for (const replay::PlanningProblem& problem : scenario.problems) {
    problems.rows.push_back({problem.id, std::optional(problem.start.x),
                             std::optional(problem.start.y), std::optional(problem.speed),
                             problem.goals.size()});
  }
  inspector.list(std::move(problems));
}

}  // namespace

Cadence check_ranking(Inspector& inspector) {
  const InspectJob& job = inspector.job;
  const RankJob ranking{
      .log = job.file,
      .reading = {job.map, job.route,
                  inspector.topics_for({"candidates", "reports", "odometry", "route", "objects"})},
      .ranker = ranker_setup(job),
      .report = job.report};
  Words command{"rank", inspector.file};
  add_flag(command, "--map", job.map);
  add_flag(command, "--route", job.route);
  command = inspector.with_settings(command, ranking.reading.topics);
  // Kept here, so that a bad record does not hide what came before it.
  replay::RankSummary summary;
  Cadence cadence;
  const bool whole = inspector.attempt("ranking", command, [&](Warnings& warnings) {
    inspector.show(rank_log(ranking, warnings, [&](const replay::RankedCycle& step, double share) {
                     inspector.progress(share);
                     summary.add(step);
                     cadence.add(step.cycle.stamp);
                     return true;
                   }).report);
  });
  if (summary.cycles == 0) return cadence;
  inspector.attempt("ranking", command, [&](Warnings&) { tell_ranking(inspector, summary); });
  // Only a command that ends at its cycle stops short of the bad record.
  if (!whole) inspector.result.findings.pop_back();
  return cadence;
}

void inspect_cycles(Inspector& inspector) {
  const Cadence cadence = check_ranking(inspector);
  if (cadence.count() == 0) return;
  inspector.result.summary = fmt::format("a log of candidates with {}{}",
                                         counted(cadence.count(), "cycle"), pace_of(cadence));
  inspector.attempt("timing", {}, [&](Warnings&) {
    inspector.check_cadence("cycles", cadence, cadence.first());
  });
}

void inspect_queries(Inspector& inspector) {
  const InspectJob& job = inspector.job;
  const bool readable = inspector.attempt("reading", {}, [&](Warnings& warnings) {
    Inventory queries{"queries", {"x, m", "y, m", "yaw, rad", "plan poses", "to goal, m"}};
    io::read_plan_queries(job.file, warnings, [&](const io::QueryRecord& query, double share) {
      inspector.progress(share);
      queries.rows.push_back({std::optional(query.pose.x), std::optional(query.pose.y),
                              std::optional(query.pose.yaw), query.plan.size(),
                              std::optional(norm(query.goal.position() - query.pose.position()))});
    });
    inspector.result.summary = "input for DWB with " + counted(queries.rows.size(), "cycle");
    inspector.list(std::move(queries));
    if (!job.map)
      inspector.find(Severity::note, "with --map MAP.yaml these cycles are planned too");
  });
  if (!readable || !job.map) return;
  Words command{"plan", inspector.file};
  add_flag(command, "--map", job.map);
  inspector.attempt("planning", inspector.with_settings(command), [&](Warnings& warnings) {
    auto [summary, section] =
        plan({job.file, {*job.map, job.parameter_files, job.overrides}, job.report}, warnings,
             [&](const replay::PlannedCycle&, double share) { inspector.progress(share); });
    inspector.show(std::move(section));
    inspector.find(
        summary.no_legal > 0 ? Severity::problem : Severity::note,
        fmt::format("DWB finds a legal command in {} of {}", summary.cycles - summary.no_legal,
                    counted(summary.cycles, "cycle")));
  });
}

void inspect_commonroad(Inspector& inspector) {
  const InspectJob& job = inspector.job;
  bool has_problem = false;
  inspector.attempt("reading", {}, [&](Warnings& warnings) {
    const replay::Scenario scenario = io::read_commonroad(job.file, warnings);
    list_scenario(inspector, scenario);
    has_problem = !scenario.problems.empty();
  });
  if (!has_problem) return;
  inspector.attempt(
      "simulation", inspector.with_settings({"simulate", inspector.file}), [&](Warnings& warnings) {
        SimulateOutcome outcome =
            simulate({.scenario = job.file, .ranker = ranker_setup(job), .report = job.report},
                     warnings, [&](const replay::RankedCycle&, double share) {
                       inspector.progress(share);
                       return true;
                     });
        tell_drive(inspector, outcome.drive);
        inspector.show(std::move(outcome.report));
      });
}

}  // namespace trajudge::jobs
