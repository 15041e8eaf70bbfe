#pragma once

// The six metrics straight from their formulas: in double, one sample at a time and by brute
// force. The tests and the benchmark hold the vectorised ranker against this.

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>
#include <vector>

#include "trajudge/geometry/angle.hpp"
#include "trajudge/rank/parameters.hpp"
#include "trajudge/trajectory/candidates.hpp"

namespace trajudge::rank::testing {

using Column = std::vector<double>;

inline double value_at(const Column& keys, const Column& values, double key) {
  if (key <= keys.front()) return values.front();
  if (key >= keys.back()) return values.back();
  const auto j = static_cast<std::size_t>(std::ranges::upper_bound(keys, key) - keys.begin()) - 1;
  return values[j] + (values[j + 1] - values[j]) * (key - keys[j]) / (keys[j + 1] - keys[j]);
}

/// A candidate with rising times, and its running totals.
struct PlainPlan {
  Stamp stamp;
  Column t, x, y, yaw, length, sideways, jerk;

  PlainPlan(Stamp at, const CandidatePoints& p)
      : stamp(at),
        t(p.t.begin(), p.t.end()),
        x(p.x.begin(), p.x.end()),
        y(p.y.begin(), p.y.end()),
        yaw{p.yaw[0]},
        length{0},
        sideways{0},
        jerk{0} {
    const auto acceleration = [&](std::size_t j) {
      return (p.v[j + 1] - p.v[j]) / (t[j + 1] - t[j]);
    };
    for (std::size_t j = 0; j + 1 < t.size(); ++j) {
      const double turn = wrap_angle(p.yaw[j + 1] - p.yaw[j]);
      yaw.push_back(yaw[j] + turn);
      length.push_back(length[j] + std::hypot(x[j + 1] - x[j], y[j + 1] - y[j]));
      sideways.push_back(sideways[j] +
                         std::abs((p.v[j] + p.v[j + 1]) / 2 * turn + p.v_lat[j + 1] - p.v_lat[j]));
      jerk.push_back(jerk[j] +
                     (j + 2 < t.size() ? std::abs(acceleration(j + 1) - acceleration(j)) : 0));
    }
  }

  Point2 at_time(double time) const { return {value_at(t, x, time), value_at(t, y, time)}; }
  Point2 at_length(double s) const { return {value_at(length, x, s), value_at(length, y, s)}; }

  Polyline polyline() const {
    Polyline line;
    for (std::size_t j = 0; j < x.size(); ++j) line.push_back({x[j], y[j]});
    return line;
  }
};

struct PlainNearest {
  double distance = std::numeric_limits<double>::infinity();
  double lateral = 0;
  double arc_length = 0;
};

inline PlainNearest plain_nearest(const Polyline& line, Point2 point) {
  PlainNearest nearest;
  double walked = 0;
  for (std::size_t j = 0; j + 1 < line.size(); ++j) {
    const double length = norm(line[j + 1] - line[j]);
    const Point2 direction = length > 0 ? (1 / length) * (line[j + 1] - line[j]) : Point2{};
    const double along = dot(point - line[j], direction);
    const double held = std::clamp(along, 0.0, length);
    const double distance = norm(point - (line[j] + held * direction));
    const bool past_end = (j == 0 && along < 0) || (j + 2 == line.size() && along > length);
    if (distance < nearest.distance - 1e-9) {
      nearest = {distance, past_end ? std::abs(cross(direction, point - line[j])) : distance,
                 walked + held};
    }
    walked += length;
  }
  return nearest;
}

inline double plain_steering(const PlainPlan& plan, const PlainPlan& previous, double time) {
  const Point2 sample = plan.at_time(time);
  const double yaw = value_at(plan.t, plan.yaw, time);
  const double own = value_at(plan.t, plan.length, time);
  const double other = plain_nearest(previous.polyline(), sample).arc_length;
  const double ahead = std::min({10.0, plan.length.back() - own, previous.length.back() - other});
  const auto angle = [&](Point2 target) {
    return std::atan(2 * Vehicle().wheel_base *
                     cross({std::cos(yaw), std::sin(yaw)}, target - sample) / 100);
  };
  return std::abs(angle(plan.at_length(own + ahead)) - angle(previous.at_length(other + ahead)));
}

inline double plain_consistency(const PlainPlan& plan, const std::vector<PlainPlan>& history,
                                Stamp now) {
  double sum = 0;
  double weights = 0;
  double weight = 1;
  for (const PlainPlan& entry : history) {
    const double own_start = to_seconds(plan.stamp - now);
    const double start = to_seconds(entry.stamp - now);
    const double time = std::min({2.0, own_start + plan.t.back(), start + entry.t.back()});
    sum +=
        weight * std::min(1.0, norm(plan.at_time(time - own_start) - entry.at_time(time - start)));
    weights += weight;
    weight /= 2;
  }
  return history.empty() ? 0 : sum / weights;
}

/// The values of the six metrics in their default order, with their default weights and maxima.
inline std::array<double, 6> plain_metrics(const PlainPlan& plan, const EgoState& ego,
                                           const Polyline& centerline,
                                           const std::vector<PlainPlan>& history, Stamp now,
                                           std::size_t samples = 16, double h = 0.5) {
  double start = 0;
  double least = std::numeric_limits<double>::infinity();
  for (std::size_t j = 0; j < plan.t.size(); ++j) {
    const double distance = std::hypot(plan.x[j] - ego.x, plan.y[j] - ego.y);
    if (distance >= least || std::abs(wrap_angle(plan.yaw[j] - ego.yaw)) > std::numbers::pi / 2)
      continue;
    least = distance;
    start = plan.t[j];
  }
  const std::vector<MetricParameters> metrics = default_metrics();
  std::array<double, 6> values{};
  double weights = 0;
  double travelled = 0;
  for (std::size_t k = 0; k < std::min<std::size_t>(samples, 16); ++k) {
    const double time = start + static_cast<double>(k) * h;
    if (k > 0) travelled += norm(plan.at_time(time) - plan.at_time(time - h));
    const auto rate = [&](const Column& total) {
      return (value_at(plan.t, total, time + h) - value_at(plan.t, total, time)) / h;
    };
    const std::array raw{rate(plan.sideways),
                         rate(plan.jerk),
                         travelled,
                         plain_nearest(centerline, plan.at_time(time)).lateral,
                         history.empty() ? 0 : plain_steering(plan, history.front(), time),
                         plain_consistency(plan, history, now)};
    const double weight = metrics[0].decay_weight[k];
    weights += weight;
    for (std::size_t m = 0; m < raw.size(); ++m)
      values[m] += weight * std::min(1.0, raw[m] / metrics[m].maximum);
  }
  for (std::size_t m = 0; m < values.size(); ++m) {
    values[m] = metrics[m].name == "TravelDistance" ? values[m] / weights : 1 - values[m] / weights;
  }
  return values;
}

/// How far each metric may be from these. Steering jumps where two points are equally near.
inline constexpr std::array plain_tolerances{2e-5, 2e-5, 2e-6, 2e-5, 2e-3, 2e-5};

}  // namespace trajudge::rank::testing
