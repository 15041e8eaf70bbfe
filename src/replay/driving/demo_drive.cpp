#include "trajudge/replay/demo_drive.hpp"

#include <cmath>
#include <limits>

namespace trajudge::replay {
namespace {

using namespace std::chrono_literals;

constexpr double bend_radius = 300;  // m
constexpr double lane_width = 3.6;   // m
constexpr double duration = 20;      // s
constexpr Stamp fault_begins = 15s;
constexpr Stamp fault_ends = 16500ms;
constexpr std::string_view learned = "DiffusionPlanner_batch_";

/// Along the road, and to the left of the middle of its right lane.
Pose2 on_road(double along, double left) {
  const double angle = along / bend_radius;
  const double radius = bend_radius - left;
  return {radius * std::sin(angle), bend_radius - radius * std::cos(angle), angle};
}

Lane lane_at(const char* id, double left) {
  Lane lane{.id = id, .speed_limit = 12};
  for (int along = -60; along <= 420; along += 4) {
    lane.left.push_back(on_road(along, left + lane_width / 2).position());
    lane.right.push_back(on_road(along, left - lane_width / 2).position());
  }
  return lane;
}

Obstacle vehicle_at(const char* id, double length, double along, double left, double speed) {
  Object body{.id = id, .shape = Shape::box(length, 2), .dt = 0.5};
  const int steps = speed > 0 ? static_cast<int>(1.5 * duration / body.dt) : 0;
  for (int step = 0; step <= steps; ++step)
    body.path.push_back(on_road(along + speed * body.dt * step, left));
  return {id, speed > 0 ? Obstacle::Role::moving : Obstacle::Role::fixed, id, {body}};
}

std::vector<Manoeuvre> planners() {
  using enum Manoeuvre::Side;
  return {{"keep_lane", std::string(learned) + "0", own, 1},
          {"swerve", std::string(learned) + "1", left, 1},
          {"backup_go", "MinimumRuleBasedPlanner_Go", own, 0.75},
          {"backup_stop", "MinimumRuleBasedPlanner_Stop", own, 0}};
}

const Scenario& shared_scenario() {
  static const Scenario scenario = demo_scenario();
  return scenario;
}

}  // namespace

Scenario demo_scenario() {
  Scenario scenario{
      .name = "demo",
      .lanes = {lane_at("right", 0), lane_at("left", lane_width)},
      .obstacles = {vehicle_at("van", 5.5, 90, -0.3, 0), vehicle_at("car", 4.4, 105, 0, 12.5),
                    vehicle_at("lorry", 9, 100, lane_width, 6.5)},
      .problems = {{.id = "1", .speed = 12, .goals = {{.lanes = {0}}}}}};
  scenario.lanes[0].left_neighbour = 1;
  scenario.lanes[1].right_neighbour = 0;
  return scenario;
}

DemoDrive::DemoDrive(const Vehicle& vehicle)
    : ScenarioDrive(shared_scenario(),
                    {.duration = duration, .vehicle = vehicle, .manoeuvres = planners()}) {}

bool DemoDrive::next(Cycle& cycle) {
  if (!ScenarioDrive::next(cycle)) return false;
  if (cycle.stamp < fault_begins || cycle.stamp >= fault_ends) return true;
  for (std::size_t i = 0; i < cycle.candidates.size(); ++i) {
    if (!cycle.candidates.info(i).generator.starts_with(learned)) continue;
    cycle.candidates.points(i).x.back() = std::numeric_limits<double>::quiet_NaN();
  }
  return true;
}

}  // namespace trajudge::replay
