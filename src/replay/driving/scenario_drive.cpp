#include "trajudge/replay/scenario_drive.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "replay/driving/judge.hpp"
#include "replay/driving/scenario_guide.hpp"
#include "trajudge/base/error.hpp"

namespace trajudge::replay {
namespace {

constexpr std::chrono::milliseconds period{100};
static_assert(std::chrono::duration<double>(period).count() == Sampler::time_step);

constexpr double town_speed = 50 / 3.6;  // m/s
constexpr double max_speed = 150;        // m/s
constexpr double quiet_duration = 60;    // s
constexpr double max_duration = 86'400;  // s

/// The time-to-collision check looks past a plan's end.
constexpr double prediction = Sampler::horizon + 1;  // s

const PlanningProblem& problem_of(const Scenario& scenario, std::size_t index) {
  if (index >= scenario.problems.size()) throw Error("there is no planning problem to drive");
  const PlanningProblem& problem = scenario.problems[index];
  if (problem.speed < -0.5 || problem.speed > max_speed) {
    throw Error(fmt::format(
        "planning problem {} starts at {} m/s, but the sampler drives forward at up to {} m/s",
        problem.id, problem.speed, max_speed));
  }
  return problem;
}

std::size_t count_cycles(double duration) {
  const bool usable = duration > 0 && duration <= max_duration;
  if (!usable) {
    throw Error(fmt::format("the duration must be above 0 and at most {} s", max_duration));
  }
  return std::max(1L, std::lround(duration / Sampler::time_step));
}

}  // namespace

Guide guide_of(const Scenario& scenario, const PlanningProblem& problem,
               std::vector<Guide::Waypoint> line, std::optional<double> top_speed) {
  const bool usable = !top_speed || (*top_speed > 0 && *top_speed <= max_speed);
  if (!usable) {
    throw Error(fmt::format("the top speed must be above 0 and at most {} m/s", max_speed));
  }
  double pace = std::max(town_speed, problem.speed);
  for (const Obstacle& obstacle : scenario.obstacles) {
    for (const Object& body : obstacle.bodies) {
      if (body.path.size() < 2) continue;
      const double time = body.dt * static_cast<double>(body.path.size() - 1);
      pace =
          std::max(pace, norm(body.path.back().position() - body.path.front().position()) / time);
    }
  }
  for (Guide::Waypoint& waypoint : line) {
    if (std::isinf(waypoint.speed)) waypoint.speed = top_speed.value_or(pace);
  }
  return {line, top_speed.value_or(max_speed)};
}

ScenarioDrive::ScenarioDrive(const Scenario& scenario, const ScenarioOptions& options)
    : scenario_(scenario),
      problem_(problem_of(scenario, options.problem)),
      vehicle_(options.vehicle),
      route_(find_route(scenario, problem_)),
      guide_(guide_of(scenario, problem_, route_.line, options.top_speed)),
      sampler_(vehicle_, options.manoeuvres),
      road_(scenario.road()),
      centerline_(std::make_shared<const Centerline>(Centerline{{guide_.centerline()}})),
      ends_at_goal_(!options.duration && scenario.duration() <= problem_.time),
      cycles_(count_cycles(options.duration.value_or(
          ends_at_goal_ ? quiet_duration : scenario.duration() - problem_.time))) {
  const Pose2& start = problem_.start;
  const Point2 axle =
      start.position() - rotated(vehicle_.footprint().centre, unit_vector(start.yaw));
  car_.ego = {axle.x, axle.y, start.yaw, std::max(problem_.speed, 0.0)};
  car_.arc_length = guide_.locate({axle.x, axle.y, start.yaw});
  path_.push_back(car_.ego);
}

Stamp ScenarioDrive::stamp_of(std::size_t cycle) const {
  return std::chrono::microseconds(std::llround(problem_.time * 1e6)) + period * cycle;
}

bool ScenarioDrive::next(Cycle& cycle) {
  if (path_.size() > cycles_ || (ends_at_goal_ && goal_time_)) return false;
  cycle.stamp = stamp_of(path_.size() - 1);
  cycle.ego = car_.ego;
  cycle.centerline = centerline_;
  cycle.road = road_;
  cycle.objects = std::make_shared<const Objects>(scenario_.objects_at(cycle.stamp, prediction));
  cycle.speed_limit.reset();
  sampler_.sample(guide_, car_, cycle.stamp, cycle.candidates);
  offered_ = cycle.candidates.size();
  return true;
}

void ScenarioDrive::follow(std::optional<std::size_t> candidate) {
  car_ = sampler_.first_step(candidate.value_or(offered_ - 1));
  path_.push_back(car_.ego);
  if (!goal_time_) note_goal();
}

void ScenarioDrive::note_goal() {
  const Point2 middle =
      car_.ego.position() + rotated(vehicle_.footprint().centre, unit_vector(car_.ego.yaw));
  const auto in_area = [&](const Polygon& area) { return contains(area, middle); };
  const auto in_lane = [&](std::size_t lane) {
    return in_area(lane_outline(scenario_.lanes[lane].left, scenario_.lanes[lane].right));
  };
  for (const Goal& goal : problem_.goals) {
    if (std::ranges::any_of(goal.areas, in_area) || std::ranges::any_of(goal.lanes, in_lane)) {
      goal_time_ = to_seconds(stamp_of(path_.size() - 1));
    }
  }
}

double ScenarioDrive::progress() const {
  return static_cast<double>(path_.size() - 1) / static_cast<double>(cycles_);
}

ScenarioOutcome ScenarioDrive::outcome() const {
  ScenarioOutcome outcome = judge_drive(scenario_, road_, vehicle_, stamp_of(0), path_);
  outcome.has_route = route_.reaches_goal;
  outcome.goal_time = goal_time_;
  return outcome;
}

}  // namespace trajudge::replay
