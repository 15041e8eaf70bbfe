#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <queue>
#include <tuple>

#include "trajudge/base/error.hpp"
#include "trajudge/replay/guide.hpp"
#include "trajudge/trajectory/interpolation.hpp"

namespace trajudge::replay {
namespace {

constexpr double lane_change_cost = 30;    // m
constexpr double lane_change_length = 40;  // m, where there is room
constexpr double farthest_start = 5;       // m, from the middle of a lane
constexpr double run_out = 2000;           // m, past the goal

/// A polyline by the share of its length.
class Curve {
 public:
  explicit Curve(const Polyline& points) {
    for (const Point2 point : points) {
      const double step =
          x_.empty() ? 0 : std::max(norm(point - Point2{x_.back(), y_.back()}), 1e-9);
      arc_.push_back(length() + step);
      x_.push_back(point.x);
      y_.push_back(point.y);
    }
  }

  double length() const { return arc_.empty() ? 0 : arc_.back(); }

  Point2 at(double share) const {
    const Between place = locate(arc_, share * length());
    return {place.of(x_), place.of(y_)};
  }

  Point2 direction(double share) const {
    const double metre = 1 / length();
    return Box2::between(at(share - metre), at(share + metre)).axis;
  }

  double nearest_share(Point2 point) const {
    std::pair best{std::numeric_limits<double>::infinity(), 0.0};
    for (std::size_t i = 0; i + 1 < arc_.size(); ++i) {
      const Between place{i, nearest_fraction(point, {x_[i], y_[i]}, {x_[i + 1], y_[i + 1]})};
      best = std::min(best, {norm(Point2{place.of(x_), place.of(y_)} - point), place.of(arc_)});
    }
    return best.second / length();
  }

 private:
  std::vector<double> arc_, x_, y_;
};

Curve middle_of(const Lane& lane) {
  const Curve left(lane.left);
  const Curve right(lane.right);
  const bool paired = lane.left.size() == lane.right.size();
  Polyline middle(std::max(lane.left.size(), lane.right.size()));
  for (std::size_t i = 0; i < middle.size(); ++i) {
    const double share = static_cast<double>(i) / static_cast<double>(middle.size() - 1);
    middle[i] = 0.5 * (paired ? lane.left[i] + lane.right[i] : left.at(share) + right.at(share));
  }
  return Curve(middle);
}

class Router {
 public:
  Router(const Scenario& scenario, const PlanningProblem& problem)
      : lanes_(scenario.lanes), problem_(problem) {
    for (const Lane& lane : lanes_) middles_.push_back(middle_of(lane));
  }

  LaneRoute route() const {
    const std::vector<std::size_t> starts = start_lanes();
    LaneRoute route{shortest_way(starts)};
    route.reaches_goal = !route.lanes.empty();
    if (!route.reaches_goal) route.lanes = {starts.front()};
    extend(route.lanes);
    for (std::size_t first = 0; first < route.lanes.size();) {
      std::size_t last = first;
      while (last + 1 < route.lanes.size() && !follows(route.lanes[last], route.lanes[last + 1]))
        ++last;
      const double start =
          first == 0 ? middles_[route.lanes[0]].nearest_share(problem_.start.position()) : 0;
      add_waypoints(std::span(route.lanes).subspan(first, last + 1 - first), start, route.line);
      first = last + 1;
    }
    return route;
  }

 private:
  bool follows(std::size_t lane, std::size_t next) const {
    return std::ranges::count(lanes_[lane].successors, next) > 0;
  }

  bool holds(std::size_t lane, Point2 point) const {
    return contains(lane_outline(lanes_[lane].left, lanes_[lane].right), point);
  }

  /// Those under the vehicle that run its way, or else the nearest that does; the nearest first.
  std::vector<std::size_t> start_lanes() const {
    const Point2 start = problem_.start.position();
    std::vector<std::tuple<bool, double, std::size_t>> near;
    for (std::size_t lane = 0; lane < lanes_.size(); ++lane) {
      const double share = middles_[lane].nearest_share(start);
      const double distance = norm(middles_[lane].at(share) - start);
      const bool aligned =
          dot(middles_[lane].direction(share), unit_vector(problem_.start.yaw)) > 0.5;
      if (!aligned || !lanes_[lane].for_cars) continue;
      const bool under = holds(lane, start);
      if (under || distance <= farthest_start) near.emplace_back(!under, distance, lane);
    }
    if (near.empty()) {
      throw Error(
          fmt::format("planning problem {} does not start on or beside a lane that runs its way, "
                      "and the sampler only follows lanes",
                      problem_.id));
    }
    std::ranges::sort(near);
    std::vector<std::size_t> starts;
    for (const auto& [beside, distance, lane] : near) {
      if (starts.empty() || !beside) starts.push_back(lane);
    }
    return starts;
  }

  bool is_goal(std::size_t lane) const {
    const auto lies_in = [&](const Polygon& area) {
      const Point2 centre = Box2::around(area).centre;
      return holds(lane, centre) ||
             contains(area, middles_[lane].at(middles_[lane].nearest_share(centre)));
    };
    return std::ranges::any_of(problem_.goals, [&](const Goal& goal) {
      const bool anywhere = goal.lanes.empty() && goal.areas.empty();
      return anywhere || std::ranges::count(goal.lanes, lane) > 0 ||
             std::ranges::any_of(goal.areas, lies_in);
    });
  }

  /// Empty if there is none.
  std::vector<std::size_t> shortest_way(std::span<const std::size_t> starts) const {
    using Step =
        std::tuple<double, std::size_t, std::size_t>;  // The cost, a lane and the one before.
    std::priority_queue<Step, std::vector<Step>, std::greater<>> open;
    for (std::size_t i = 0; i < starts.size(); ++i)
      open.emplace(1e-3 * static_cast<double>(i), starts[i], starts[i]);
    std::vector<std::optional<std::size_t>> before(lanes_.size());
    while (!open.empty()) {
      const auto [cost, lane, from] = open.top();
      open.pop();
      if (before[lane] || !lanes_[lane].for_cars) continue;
      before[lane] = from;
      if (is_goal(lane)) {
        std::vector way{lane};
        while (before[way.back()] != way.back()) way.push_back(*before[way.back()]);
        return {way.rbegin(), way.rend()};
      }
      const double length = middles_[lane].length();
      for (const std::size_t next : lanes_[lane].successors)
        open.emplace(cost + length, next, lane);
      // A change costs more where there is little room for it.
      const double change = lane_change_cost * (1 + lane_change_length / length);
      for (const auto beside : {lanes_[lane].left_neighbour, lanes_[lane].right_neighbour}) {
        if (beside) open.emplace(cost + change, *beside, lane);
      }
    }
    return {};
  }

  void extend(std::vector<std::size_t>& way) const {
    double length = 0;
    while (length < run_out) {
      std::vector<std::size_t> onward = lanes_[way.back()].successors;
      std::erase_if(onward, [&](std::size_t lane) { return !lanes_[lane].for_cars; });
      if (onward.empty()) return;
      const Point2 heading = middles_[way.back()].direction(1);
      way.push_back(std::ranges::max(
          onward, {}, [&](std::size_t lane) { return dot(heading, middles_[lane].direction(1)); }));
      length += std::max(middles_[way.back()].length(), 1.0);
    }
  }

  /// Of lanes side by side. From the share `start` on, the line crosses from the first to the last.
  void add_waypoints(std::span<const std::size_t> abreast, double start,
                     std::vector<Guide::Waypoint>& line) const {
    const double length = middles_[abreast.front()].length();
    const auto changes = static_cast<double>(abreast.size() - 1);
    const double room = std::max(std::min(1 - start, changes * lane_change_length / length), 1e-9);
    const int steps = static_cast<int>(std::clamp(length, 1.0, 1e6));
    for (int step = 0; step <= steps; ++step) {
      const double share = static_cast<double>(step) / steps;
      const double crossed = changes * std::clamp((share - start) / room, 0.0, 1.0);
      const auto from = static_cast<std::size_t>(crossed);
      const Point2 own = middles_[abreast[from]].at(share);
      const Point2 next = middles_[abreast[std::min(from + 1, abreast.size() - 1)]].at(share);
      const Point2 position = own + (crossed - std::floor(crossed)) * (next - own);
      const Lane& lane = lanes_[abreast[std::lround(crossed)]];
      const auto distance_to = [&](std::optional<std::size_t> other) {
        if (!other || !lanes_[*other].for_cars) return 0.0;
        return std::abs(
            cross(middles_[*other].direction(share), middles_[*other].at(share) - position));
      };
      line.push_back(
          {position, distance_to(lane.left_neighbour), distance_to(lane.right_neighbour)});
      if (lane.speed_limit) line.back().speed = *lane.speed_limit;
    }
  }

  const std::vector<Lane>& lanes_;
  const PlanningProblem& problem_;
  std::vector<Curve> middles_;
};

}  // namespace

LaneRoute find_route(const Scenario& scenario, const PlanningProblem& problem) {
  return Router(scenario, problem).route();
}

}  // namespace trajudge::replay
