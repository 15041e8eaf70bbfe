#include "trajudge/replay/sampler.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <utility>

namespace trajudge::replay {
namespace {

constexpr double dt = Sampler::time_step;
constexpr double max_steering_rate = 0.25;        // rad/s
constexpr double max_lateral_acceleration = 4.5;  // m/s²
constexpr double least_preview = 3;               // m

/// Aiming a little below 0 makes a stop end, where aiming at 0 would creep for ever.
constexpr double stop_speed = -0.7;  // m/s

/// The guide's speed is followed with this gain, and looked up that long before.
constexpr double guide_gain = 1.2;     // 1/s
constexpr double guide_preview = 1.2;  // s

double lane_offset(const Guide::Waypoint& station, Manoeuvre::Side lane) {
  if (lane == Manoeuvre::Side::own) return 0;
  return lane == Manoeuvre::Side::left ? station.left : -station.right;
}

double next_acceleration(const Guide& guide, const Manoeuvre& manoeuvre, const CarState& car) {
  const DrivingStyle& style = manoeuvre.style;
  const double v = car.ego.v;
  const auto aim = [](double speed) { return speed > 0 ? speed : stop_speed; };
  const double allowed =
      std::min(guide.at(car.arc_length).speed, guide.at(car.arc_length + guide_preview * v).speed);
  const double wanted = std::min(style.gain * (aim(manoeuvre.speed * guide.top_speed()) - v),
                                 guide_gain * (aim(allowed) - v));
  const double held = std::clamp(wanted, -style.deceleration, style.acceleration);
  const double change = style.jerk * dt;
  return std::max(std::clamp(held, car.acceleration - change, car.acceleration + change), -v / dt);
}

/// Pure pursuit. The tangent of the steering angle stands in for the angle in its rate limit, which
/// errs on the safe side.
double next_curvature(const Guide& guide, const Manoeuvre& manoeuvre, const CarState& car,
                      Point2 heading, double wheel_base, double tightest) {
  const double ahead = car.arc_length + least_preview + manoeuvre.style.preview * car.ego.v;
  const Point2 target =
      guide.point(ahead, manoeuvre.nudge + lane_offset(guide.at(ahead), manoeuvre.lane));
  const Point2 to_target = target - car.ego.position();
  const double limit =
      std::min(tightest, max_lateral_acceleration / std::max(car.ego.v * car.ego.v, 1.0));
  const double wanted = 2 * cross(heading, to_target) / std::max(dot(to_target, to_target), 1.0);
  const double change = max_steering_rate * dt / wheel_base;
  return std::clamp(std::clamp(wanted, -limit, limit), car.curvature - change,
                    car.curvature + change);
}

/// A tenth of a millimetre is precise enough, and halves the size of a log.
double rounded(double value) { return std::rint(value * 1e4) / 1e4; }

struct Plan {
  const Manoeuvre* manoeuvre = nullptr;
  CarState car;
  CarState after_first_step;
  Point2 heading;
  std::array<EgoState, Sampler::points> states;
};

void steer(const Guide& guide, double wheel_base, double tightest, Plan& plan) {
  CarState& car = plan.car;
  car.curvature = next_curvature(guide, *plan.manoeuvre, car, plan.heading, wheel_base, tightest);
  car.acceleration = next_acceleration(guide, *plan.manoeuvre, car);
}

void move(Plan& plan) {
  CarState& car = plan.car;
  EgoState& ego = car.ego;
  const double travel = (ego.v + car.acceleration * dt / 2) * dt;
  const double half_turn = car.curvature * travel / 2;
  // The angle is so small that the series is exact enough.
  const Point2 half{1 - half_turn * half_turn / 2, half_turn * (1 - half_turn * half_turn / 6)};
  const Point2 chord = rotated(plan.heading, half);
  plan.heading = rotated(chord, half);
  ego = {ego.x + travel * chord.x, ego.y + travel * chord.y, wrap_angle(ego.yaw + 2 * half_turn),
         std::max(ego.v + car.acceleration * dt, 0.0)};
  car.arc_length += travel;
}

/// Each step waits for the one before, so several plans take turns and fill each other's waits.
void step(const Guide& guide, double wheel_base, double tightest, std::size_t number,
          std::span<Plan> plans) {
  for (Plan& plan : plans) plan.states[number] = plan.car.ego;
  for (Plan& plan : plans) steer(guide, wheel_base, tightest, plan);
  for (Plan& plan : plans) move(plan);
  for (Plan& plan : plans) {
    plan.car.arc_length = guide.refine(plan.car.arc_length, plan.car.ego.position());
    if (number == 0) plan.after_first_step = plan.car;
  }
}

void write_points(const Plan& plan, const PointColumns<double>& columns) {
  for (std::size_t i = 0; i < Sampler::points; ++i) {
    columns.t[i] = rounded(dt * static_cast<double>(i));
    columns.x[i] = rounded(plan.states[i].x);
    columns.y[i] = rounded(plan.states[i].y);
    columns.yaw[i] = rounded(plan.states[i].yaw);
    columns.v[i] = rounded(plan.states[i].v);
  }
}

}  // namespace

Sampler::Sampler(const Vehicle& vehicle, std::vector<Manoeuvre> manoeuvres)
    : wheel_base_(vehicle.wheel_base),
      tightest_(std::tan(0.98 * std::min(vehicle.max_steer_angle, 1.5)) / vehicle.wheel_base),
      manoeuvres_(std::move(manoeuvres)) {}

void Sampler::sample(const Guide& guide, const CarState& car, Stamp stamp, CandidateBatch& batch) {
  batch.clear();
  first_steps_.clear();
  std::array<Plan, 8> group;
  std::size_t count = 0;
  const auto drive_group = [&] {
    const std::span<Plan> plans = std::span(group).first(std::exchange(count, 0));
    for (std::size_t i = 0; i < points; ++i) step(guide, wheel_base_, tightest_, i, plans);
    for (const Plan& plan : plans) {
      info_.id = plan.manoeuvre->id;
      info_.generator = plan.manoeuvre->generator;
      info_.stamp = stamp;
      first_steps_.push_back(plan.after_first_step);
      write_points(plan, batch.add(info_, points));
    }
  };
  const double soon = car.arc_length + least_preview + 2 * car.ego.v;
  const Point2 heading = unit_vector(car.ego.yaw);
  for (const Manoeuvre& manoeuvre : manoeuvres_) {
    if (manoeuvre.lane != Manoeuvre::Side::own && lane_offset(guide.at(soon), manoeuvre.lane) == 0)
      continue;
    Plan& plan = group[count++];
    plan.manoeuvre = &manoeuvre;
    plan.car = car;
    plan.heading = heading;
    if (count == group.size()) drive_group();
  }
  drive_group();
}

}  // namespace trajudge::replay
