#include "trajudge/replay/demo_drive.hpp"

#include <array>
#include <cmath>
#include <limits>

namespace trajudge::replay {
namespace {

using State = DemoDrive::State;

constexpr int cycle_count = 200;
constexpr std::chrono::milliseconds period{100};
constexpr double dt = std::chrono::duration<double>(period).count();
constexpr std::size_t plan_points = 80;
constexpr double bend_radius = 300;  // m
constexpr double van_s = 80;         // m
constexpr double sight = 40;         // m
constexpr int first_faulty_cycle = 150;
constexpr int last_faulty_cycle = 164;

struct Planner {
  const char* id;
  const char* generator;
  double speed;   // m/s
  double offset;  // m
  bool learned;
};

constexpr std::array<Planner, 4> planners{{
    {"keep_lane", "DiffusionPlanner_batch_0", 10, 0, true},
    {"swerve", "DiffusionPlanner_batch_1", 10, 3.2, true},
    {"backup_go", "MinimumRuleBasedPlanner_Go", 8, 0, false},
    {"backup_stop", "MinimumRuleBasedPlanner_Stop", 0, 0, false},
}};

EgoState in_map(const State& state) {
  const double angle = state.s / bend_radius;
  const double radius = bend_radius - state.d;
  return {radius * std::sin(angle), bend_radius - radius * std::cos(angle),
          angle + std::atan2(state.d_rate, state.s_rate), std::hypot(state.s_rate, state.d_rate)};
}

/// Speed and offset settle on the planner's, the offset as a critically damped spring.
State advance(State state, const Planner& planner) {
  state.s_rate += 0.5 * (planner.speed - state.s_rate) * dt;
  state.d_rate += (planner.offset - state.d - 2 * state.d_rate) * dt;
  state.s += state.s_rate * dt;
  state.d += state.d_rate * dt;
  return state;
}

/// Stands for the vehicle's own validator, which sees the van only from nearby.
RiskLevel risk_of(const Planner& planner, const State& car) {
  if (planner.offset != 0) return RiskLevel::low_caution;
  const bool van_ahead = car.s > van_s - sight && car.s < van_s + 5;
  if (!van_ahead) return RiskLevel::safe;
  return planner.speed > 0 ? RiskLevel::danger : RiskLevel::low_caution;
}

}  // namespace

DemoDrive::DemoDrive() {
  Polyline road;
  for (int s = -10; s <= 320; s += 2) road.push_back(in_map({.s = 1.0 * s}).position());
  centerline_ = std::make_shared<const Centerline>(Centerline{{road}});
}

double DemoDrive::progress() const { return static_cast<double>(cycles_) / cycle_count; }

bool DemoDrive::next(Cycle& cycle) {
  if (cycles_ == cycle_count) return false;
  const bool faulty = cycles_ >= first_faulty_cycle && cycles_ <= last_faulty_cycle;
  cycle.stamp = period * cycles_++;
  cycle.ego = in_map(car_);
  cycle.centerline = centerline_;
  cycle.candidates.clear();
  first_steps_.clear();
  for (const Planner& planner : planners) {
    const PointColumns<double> points = cycle.candidates.add(
        {planner.id, planner.generator, cycle.stamp, risk_of(planner, car_)}, plan_points);
    State state = car_;
    for (std::size_t i = 0; i < plan_points; ++i, state = advance(state, planner)) {
      const EgoState pose = in_map(state);
      points.t[i] = dt * static_cast<double>(i);
      points.x[i] = pose.x;
      points.y[i] = pose.y;
      points.yaw[i] = pose.yaw;
      points.v[i] = pose.v;
    }
    if (faulty && planner.learned) points.x.back() = std::numeric_limits<double>::quiet_NaN();
    first_steps_.push_back(advance(car_, planner));
  }
  return true;
}

}  // namespace trajudge::replay
