#include "trajudge/replay/recorded_drive.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "replay/driving/scenario_guide.hpp"
#include "trajudge/base/error.hpp"
#include "trajudge/geometry/angle.hpp"
#include "trajudge/replay/examples.hpp"

namespace trajudge::replay {
namespace {

constexpr double dt = Sampler::time_step;
constexpr std::chrono::milliseconds period{100};

constexpr double longest_gap = 1;      // s, within a track
constexpr double max_duration = 1e6;   // s, of a scenario's track
constexpr double top_speed = 150;      // m/s
constexpr double reversing = -0.5;     // m/s
constexpr double hardest_change = 4;   // m/s²; more is noise
constexpr std::size_t steps_back = 5;  // For acceleration and curvature.

// The route is found anew after some steps, toward a pose that is both some steps and metres on.
constexpr std::size_t route_steps = 50;
constexpr std::size_t retry_steps = 10;
constexpr std::size_t least_goal_steps = 120;
constexpr std::size_t most_goal_steps = 1200;
constexpr double least_goal_distance = 40;  // m

std::size_t steps_in(double seconds) { return static_cast<std::size_t>(seconds / dt + 1e-6); }

double yaw_of(const Quaternion& q) {
  return std::atan2(2 * (q.w * q.z + q.x * q.y), 1 - 2 * (q.y * q.y + q.z * q.z));
}

}  // namespace

Track track_of(const Obstacle& obstacle, const Vehicle& vehicle) {
  if (obstacle.type != "car" || obstacle.bodies.size() != 1) return {};
  const Object& body = obstacle.bodies.front();
  const double duration = body.dt * static_cast<double>(body.path.size() - 1);
  if (duration == 0 || duration > max_duration) return {};
  Track track{stamp_from_seconds(body.appears)};
  for (std::size_t step = 0; step <= steps_in(duration); ++step) {
    const Pose2 middle = body.pose_at(body.appears + dt * static_cast<double>(step));
    const Point2 axle =
        middle.position() - rotated(vehicle.footprint().centre, unit_vector(middle.yaw));
    track.poses.push_back({axle.x, axle.y, middle.yaw});
  }
  return track;
}

std::vector<Track> tracks_of(const PoseSeries& poses) {
  const std::vector<double>& times = poses.times;
  std::vector<Track> tracks;
  for (std::size_t first = 0, last = 0; first < times.size(); first = ++last) {
    while (last + 1 < times.size() && times[last + 1] - times[last] <= longest_gap) ++last;
    Track& track = tracks.emplace_back(poses.stamp(first));
    for (std::size_t step = 0; step <= steps_in(times[last] - times[first]); ++step) {
      const Pose pose = poses.at_time(times[first] + dt * static_cast<double>(step));
      track.poses.push_back({pose.translation.x, pose.translation.y, yaw_of(pose.rotation)});
    }
  }
  return tracks;
}

RecordedDrive::RecordedDrive(const Scenario& scenario, std::shared_ptr<const Road> road,
                             const Track& track, const Vehicle& vehicle, double horizon)
    : scenario_(scenario),
      road_(std::move(road)),
      track_(track),
      vehicle_(vehicle),
      horizon_(horizon),
      sampler_(vehicle) {}

bool RecordedDrive::next(Cycle& cycle) {
  const std::vector<Pose2>& poses = track_.poses;
  const std::size_t least_steps = std::max(steps_in(least_future(horizon_)), std::size_t{1});
  for (; now_ + least_steps < poses.size(); ++now_) {
    CarState car = state();
    if (car.ego.v < reversing || car.ego.v > top_speed) continue;
    car.ego.v = std::max(car.ego.v, 0.0);
    if (now_ >= next_route_) find_way(car);
    if (!guide_) continue;
    car.arc_length = guide_->locate(poses[now_]);

    cycle.stamp = track_.start + period * now_;
    cycle.ego = car.ego;
    cycle.centerline = centerline_;
    cycle.road = road_;
    cycle.objects =
        std::make_shared<const Objects>(scenario_.objects_at(cycle.stamp, Sampler::horizon + 1));
    sampler_.sample(*guide_, car, cycle.stamp, cycle.candidates);
    cycle.driven = {};
    for (std::size_t k = 0; k <= steps_in(horizon_) && now_ + k < poses.size(); ++k) {
      cycle.driven.add(dt * static_cast<double>(k), poses[now_ + k].position());
    }
    ++now_;
    return true;
  }
  return false;
}

/// From the past alone, but at the track's first pose: the future is what is to be foretold.
CarState RecordedDrive::state() const {
  const std::vector<Pose2>& poses = track_.poses;
  const auto speed_before = [&](std::size_t i) {
    return dot(poses[i].position() - poses[i - 1].position(), unit_vector(poses[i].yaw)) / dt;
  };
  const std::size_t latest = std::max(now_, std::size_t{1});
  const std::size_t earlier = latest - std::min(latest - 1, steps_back);
  CarState car{{poses[now_].x, poses[now_].y, poses[now_].yaw, speed_before(latest)}};
  if (earlier == latest) return car;

  const double time = dt * static_cast<double>(latest - earlier);
  car.acceleration =
      std::clamp((car.ego.v - speed_before(earlier)) / time, -hardest_change, hardest_change);
  car.ego.v += car.acceleration * dt / 2;
  const double travel = norm(poses[latest].position() - poses[earlier].position());
  const double tightest = std::tan(vehicle_.max_steer_angle) / vehicle_.wheel_base;
  const double turn = wrap_angle(poses[latest].yaw - poses[earlier].yaw);
  car.curvature = std::fmax(-tightest, std::fmin(turn / std::max(travel, 0.5), tightest));
  return car;
}

void RecordedDrive::find_way(const CarState& car) {
  const std::vector<Pose2>& poses = track_.poses;
  const std::size_t last = std::min(now_ + most_goal_steps, poses.size() - 1);
  std::size_t goal = std::min(now_ + least_goal_steps, last);
  while (goal < last && norm(poses[goal].position() - car.ego.position()) < least_goal_distance) {
    ++goal;
  }
  const auto spot = Box2{poses[goal].position(), 0.5, 0.5}.corners();
  const Point2 middle =
      car.ego.position() + rotated(vehicle_.footprint().centre, unit_vector(car.ego.yaw));
  const PlanningProblem problem{.start = {middle.x, middle.y, car.ego.yaw},
                                .speed = car.ego.v,
                                .goals = {{.areas = {Polygon(spot.begin(), spot.end())}}}};
  try {
    guide_ = guide_of(scenario_, problem, find_route(scenario_, problem).line, std::nullopt);
    centerline_ = std::make_shared<const Centerline>(Centerline{{guide_->centerline()}});
    next_route_ = now_ + route_steps;
  } catch (const Error&) {  // The driver is on no lane.
    guide_.reset();
    next_route_ = now_ + retry_steps;
  }
}

double RecordedDrive::progress() const {
  return static_cast<double>(now_) / static_cast<double>(track_.poses.size());
}

}  // namespace trajudge::replay
