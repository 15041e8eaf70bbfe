#include "trajudge/replay/guide.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "trajudge/base/error.hpp"

namespace trajudge::replay {
namespace {

constexpr double max_length = 1e6;            // m
constexpr double lateral_acceleration = 2.5;  // m/s², in bends
constexpr double deceleration = 1.5;          // m/s², before them
constexpr double end_clearance = 6;           // m, for the vehicle's nose

/// Directions are taken this many stations to either side, which evens out a map's kinks.
constexpr std::size_t reach = 4;

}  // namespace

Guide::Guide(std::span<const Waypoint> line, double top_speed) {
  double passed = 0;
  for (std::size_t i = 0; i + 1 < line.size(); ++i) {
    const Point2 step = line[i + 1].position - line[i].position;
    const double length = norm(step);
    if (!(passed + length <= max_length)) throw Error("the route is longer than 1,000 km");
    while (spacing * static_cast<double>(stations_.size()) < passed + length) {
      const double along = spacing * static_cast<double>(stations_.size()) - passed;
      Waypoint& station = stations_.emplace_back(line[i]);
      station.position = station.position + along / length * step;
      station.speed = std::min(station.speed, top_speed);
      top_speed_ = std::max(top_speed_, station.speed);
    }
    passed += length;
  }
  if (passed < 1) throw Error("the route is shorter than a metre");
  for (std::size_t i = 0; i < stations_.size(); ++i) {
    tangents_.push_back(Box2::between(stations_[i - std::min(i, reach)].position,
                                      stations_[std::min(i + reach, stations_.size() - 1)].position)
                            .axis);
  }
  limit_speeds();
}

void Guide::limit_speeds() {
  const std::size_t last = stations_.size() - 1;
  double next = 0;
  for (std::size_t i = last + 1; i-- > 0;) {
    const double turn =
        norm(tangents_[std::min(i + reach, last)] - tangents_[i - std::min(i, reach)]);
    const double in_bend =
        std::sqrt(lateral_acceleration * 2 * reach * spacing / std::max(turn, 1e-9));
    const bool at_end = spacing * static_cast<double>(last - i) < end_clearance;
    const double braking = at_end ? 0 : std::sqrt(next * next + 2 * deceleration * spacing);
    next = stations_[i].speed = std::min({stations_[i].speed, in_bend, braking});
  }
}

std::size_t Guide::index_of(double arc_length) const {
  const auto last = static_cast<double>(stations_.size() - 1);
  return static_cast<std::size_t>(std::clamp((arc_length + spacing / 2) / spacing, 0.0, last));
}

Point2 Guide::point(double arc_length, double left) const {
  const std::size_t index = index_of(arc_length);
  const double beyond = arc_length - spacing * static_cast<double>(index);
  return stations_[index].position + rotated({beyond, left}, tangents_[index]);
}

double Guide::locate(const Pose2& pose) const {
  const Point2 heading = unit_vector(pose.yaw);
  const auto merit = [&](std::size_t i) {
    const Point2 away = stations_[i].position - pose.position();
    return std::pair(dot(tangents_[i], heading) < 0, dot(away, away));
  };
  std::size_t best = 0;
  auto least = merit(best);
  for (std::size_t i = 1; i < stations_.size(); ++i) {
    if (merit(i) < least) least = merit(best = i);
  }
  return refine(spacing * static_cast<double>(best), pose.position());
}

Polyline Guide::centerline() const {
  Polyline line;
  for (std::size_t i = 0; i + 1 < stations_.size(); i += reach)
    line.push_back(stations_[i].position);
  line.push_back(stations_.back().position);
  return line;
}

}  // namespace trajudge::replay
