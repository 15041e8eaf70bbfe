#pragma once

#include <cmath>
#include <functional>
#include <memory>
#include <string_view>
#include <vector>

#include "trajudge/validate/validator.hpp"

namespace trajudge::testing {

/// The default vehicle's outline, from its rear axle.
inline constexpr double front = 3.79;
inline constexpr double rear = 1.1;
inline constexpr double half_width = 0.948;

using Plan = std::function<EgoState(double t)>;

inline Plan straight(double speed, double y = 0) {
  return [=](double t) { return EgoState{speed * t, y, 0, speed}; };
}

inline Plan arc(double speed, double radius) {
  return [=](double t) {
    const double yaw = speed * t / radius;
    return EgoState{radius * std::sin(yaw), radius * (1 - std::cos(yaw)), wrap_angle(yaw), speed};
  };
}

inline void add_plan(CandidateBatch& batch, const Plan& plan, std::size_t count = 51,
                     double dt = 0.1) {
  const PointColumns<double> points = batch.add({}, count);
  for (std::size_t i = 0; i < count; ++i) {
    points.t[i] = dt * static_cast<double>(i);
    const EgoState state = plan(points.t[i]);
    points.x[i] = state.x;
    points.y[i] = state.y;
    points.yaw[i] = state.yaw;
    points.v[i] = state.v;
  }
}

inline Object moving(const Shape& shape, Pose2 start, Point2 velocity = {}) {
  return {"object", shape, {start, {start.x + velocity.x, start.y + velocity.y, start.yaw}}, 1};
}

inline Polygon rectangle(double left, double bottom, double right, double top) {
  return {{left, bottom}, {right, bottom}, {right, top}, {left, top}};
}

inline std::shared_ptr<const Road> road_of(const std::vector<Polygon>& polygons) {
  std::vector<Road::Area> areas;
  areas.reserve(polygons.size());
  for (const Polygon& polygon : polygons) areas.push_back({polygon});
  return std::make_shared<const Road>(areas);
}

/// The findings of one check, or of all, in one plan.
inline std::vector<validate::Finding> findings_of(std::string_view check, const Plan& plan,
                                                  const validate::Scene& scene = {},
                                                  std::size_t count = 51, double dt = 0.1) {
  static validate::Validator validator;
  CandidateBatch batch;
  add_plan(batch, plan, count, dt);
  std::vector<validate::Finding> findings = validator.process(batch, scene).all_findings;
  std::erase_if(findings,
                [&](const auto& found) { return !check.empty() && found.check != check; });
  return findings;
}

}  // namespace trajudge::testing
