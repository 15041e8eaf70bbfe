#include "trajudge/replay/scenario.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace trajudge::replay {
namespace {

/// Times that are multiples of different steps may differ by this.
constexpr double rounding = 1e-6;  // s

Object predict(const Object& body, double now, double horizon) {
  Object seen{body.id, body.shape, {}, body.dt};
  seen.appears = body.appears > now + rounding ? body.appears - now : 0;
  if (body.path.size() == 1) {
    seen.path = body.path;
    seen.vanishes = std::max(body.vanishes - now, seen.appears);
    return seen;
  }
  const double from = now + seen.appears;
  const double known = std::min(now + horizon, body.end_of_step(body.path.size() - 2)) - from;
  const auto steps = std::max(1L, std::lround(std::ceil((known - rounding) / body.dt)));
  for (long step = 0; step <= steps; ++step) {
    seen.path.push_back(body.pose_at(from + static_cast<double>(step) * body.dt));
  }
  return seen;
}

}  // namespace

double Scenario::duration() const {
  double last = 0;
  for (const Obstacle& obstacle : obstacles) {
    for (const Object& body : obstacle.bodies) {
      if (std::isfinite(body.vanishes)) last = std::max(last, body.vanishes);
    }
  }
  return last;
}

std::shared_ptr<const Road> Scenario::road() const {
  std::vector<Road::Area> areas;
  for (const Lane& lane : lanes) {
    if (lane.for_cars) areas.push_back({lane_outline(lane.left, lane.right), lane.speed_limit});
  }
  return std::make_shared<const Road>(std::move(areas));
}

Objects Scenario::objects_at(Stamp now, double horizon) const {
  const double time = to_seconds(now);
  Objects objects{now};
  for (const Obstacle& obstacle : obstacles) {
    for (const Object& body : obstacle.bodies) {
      if (body.vanishes < time - rounding || body.appears > time + horizon) continue;
      objects.list.push_back(predict(body, time, horizon));
    }
  }
  return objects;
}

}  // namespace trajudge::replay
