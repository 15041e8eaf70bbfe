#include "replay/driving/judge.hpp"

#include <algorithm>
#include <array>

#include "trajudge/validate/validator.hpp"

namespace trajudge::replay {
namespace {

constexpr double dt = Sampler::time_step;

void add_path(std::span<const EgoState> path, Stamp stamp, CandidateBatch& batch) {
  const PointColumns<double> points = batch.add({.stamp = stamp}, path.size());
  for (std::size_t i = 0; i < path.size(); ++i) {
    points.t[i] = dt * static_cast<double>(i);
    points.x[i] = path[i].x;
    points.y[i] = path[i].y;
    points.yaw[i] = path[i].yaw;
    points.v[i] = path[i].v;
  }
}

validate::Validator validator_of(const std::string& check, const Vehicle& vehicle) {
  return validate::Validator({{"validator.checks", check},
                              {"wheel_base", vehicle.wheel_base},
                              {"wheel_tread", vehicle.wheel_tread},
                              {"front_overhang", vehicle.front_overhang},
                              {"rear_overhang", vehicle.rear_overhang},
                              {"left_overhang", vehicle.left_overhang},
                              {"right_overhang", vehicle.right_overhang}});
}

/// One obstacle at a time, since the check stops at the first contact at fault.
std::vector<ScenarioOutcome::Collision> find_collisions(const Scenario& scenario,
                                                        const Vehicle& vehicle, Stamp start,
                                                        std::span<const EgoState> path) {
  validate::Validator validator = validator_of("collision", vehicle);
  CandidateBatch whole;
  add_path(path, start, whole);
  std::vector<ScenarioOutcome::Collision> collisions;
  for (const Obstacle& obstacle : scenario.obstacles) {
    const Objects objects{.list = obstacle.bodies};
    if (const validate::Finding* found =
            validator.process(whole, {.objects = &objects}).worst_finding(0)) {
      collisions.push_back(
          {obstacle.id, to_seconds(start) + found->time, found->risk >= RiskLevel::danger});
    }
  }
  std::ranges::sort(collisions, {}, &ScenarioOutcome::Collision::time);
  return collisions;
}

std::size_t count_off_road(const std::shared_ptr<const Road>& road, const Vehicle& vehicle,
                           std::span<const EgoState> path) {
  CandidateBatch steps;
  for (std::size_t i = 0; i + 1 < path.size(); ++i) add_path(path.subspan(i, 2), {}, steps);
  return validator_of("off_road", vehicle).process(steps, {.road = road}).all_findings.size();
}

std::optional<double> speed_of_traffic(const Scenario& scenario, Stamp start,
                                       std::span<const EgoState> path) {
  constexpr double near = 30;       // m
  constexpr double same_way = 0.7;  // The cosine of 45°.
  double travel = 0;
  double time = 0;
  for (const Obstacle& obstacle : scenario.obstacles) {
    if (obstacle.bodies.empty() || obstacle.bodies.front().path.size() < 2) continue;
    const Object& car = obstacle.bodies.front();
    for (std::size_t i = 0; i + 1 < path.size(); ++i) {
      const double now = to_seconds(start) + dt * static_cast<double>(i);
      if (now < car.appears || now + dt / 2 > car.vanishes) continue;
      const Pose2 pose = car.pose_at(now);
      if (norm(pose.position() - path[i].position()) > near ||
          std::cos(pose.yaw - path[i].yaw) < same_way)
        continue;
      travel += norm(car.pose_at(now + dt).position() - pose.position());
      time += dt;
    }
  }
  return time > 0 ? std::optional(travel / time) : std::nullopt;
}

}  // namespace

std::size_t ScenarioOutcome::collisions_at_fault() const {
  return std::ranges::count(collisions, true, &Collision::at_fault);
}

std::string_view to_string(ScenarioOutcome::Status status) {
  return std::array{"completed", "collided", "left_road"}[static_cast<std::size_t>(status)];
}

ScenarioOutcome judge_drive(const Scenario& scenario, const std::shared_ptr<const Road>& road,
                            const Vehicle& vehicle, Stamp start,
                            const std::vector<EgoState>& path) {
  ScenarioOutcome outcome{.cycles = path.size() - 1,
                          .duration = static_cast<double>(path.size() - 1) / (1 / dt),
                          .traffic_speed = speed_of_traffic(scenario, start, path),
                          .collisions = find_collisions(scenario, vehicle, start, path),
                          .off_road_cycles = count_off_road(road, vehicle, path),
                          .path = path};
  for (std::size_t i = 0; i < outcome.cycles; ++i)
    outcome.distance += norm(path[i + 1].position() - path[i].position());
  if (outcome.off_road_cycles > 0) outcome.status = ScenarioOutcome::Status::left_road;
  if (outcome.collisions_at_fault() > 0) outcome.status = ScenarioOutcome::Status::collided;
  return outcome;
}

}  // namespace trajudge::replay
