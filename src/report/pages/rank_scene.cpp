#include <fmt/format.h>

#include <algorithm>
#include <numbers>

#include "report/pages/parts.hpp"
#include "report/pages/rank_frame.hpp"
#include "trajudge/report/findings.hpp"
#include "trajudge/trajectory/interpolation.hpp"

namespace trajudge::report {
namespace {

using Role = Layer::Role;

constexpr std::size_t drawn_candidates = 200;
constexpr std::size_t drawn_objects = 100;

Polyline outline_of(const Shape& shape) {
  if (shape.kind() == Shape::Kind::polygon) return shape.vertices();
  const std::array corners = shape.bounds().corners();
  if (shape.kind() == Shape::Kind::box) return {corners.begin(), corners.end()};
  constexpr int sides = 16;
  Polyline ring;
  for (int i = 0; i < sides; ++i) {
    ring.push_back(shape.radius() * unit_vector(2 * std::numbers::pi * i / sides));
  }
  return ring;
}

Polyline closed(Polyline ring) {
  ring.push_back(ring.front());
  return ring;
}

void add_objects(std::vector<Layer>& layers, const replay::Cycle& cycle, Point2 centre) {
  constexpr double horizon = 5;  // s
  constexpr int path_points = 10;
  const double now = to_seconds(cycle.stamp - cycle.objects->stamp);
  std::vector<std::pair<double, const Object*>> by_distance;
  for (const Object& object : cycle.objects->list) {
    if (object.vanishes < now || object.appears > now + horizon) continue;
    by_distance.emplace_back(
        norm(object.pose_at(std::max(now, object.appears)).position() - centre), &object);
  }
  std::ranges::sort(by_distance);
  by_distance.resize(std::min(by_distance.size(), drawn_objects));

  Layer paths{"predicted, 5 s", Colour::grey, Pen::dashed, Role::context};
  Layer bodies{"object", Colour::grey, Pen::area, Role::context};
  for (const auto& [distance, object] : by_distance) {
    const double from = std::max(now, object->appears);
    const double to = std::min(now + horizon, object->vanishes);
    if (object->appears <= std::max(now, 0.0)) {
      bodies.traces.push_back(
          {placed(outline_of(object->shape), object->pose_at(from)), object->id});
    }
    if (object->path.size() == 1 && object->appears <= now) continue;
    Trace& path = paths.traces.emplace_back(Trace{.label = object->id});
    for (int i = 0; i <= path_points; ++i) {
      path.points.push_back(object->pose_at(from + (to - from) * i / path_points).position());
    }
  }
  layers.insert(layers.end(), {paths, bodies});
}

void add_candidates(std::vector<Layer>& layers, const replay::RankedCycle& step,
                    std::span<const std::size_t> order) {
  Layer winner{"winner", Colour::orange, Pen::halo};
  Layer invalid{"invalid", Colour::purple, Pen::dashed, Role::context};
  Layer valid{"", Colour::by_value, order.size() > listed_candidates ? Pen::thin : Pen::line};
  // The best all show, and an even sample of the rest.
  const std::size_t stride = 1 + order.size() / drawn_candidates;
  for (std::size_t row = 0; row < order.size(); row += row < listed_candidates ? 1 : stride) {
    const bool listed = row < listed_candidates;
    const CandidatePoints points = step.cycle.candidates.points(order[row]);
    const rank::ScoredTrajectory& scored = step.result.candidates[order[row]];
    const auto point = [&](std::size_t i) { return Point2{points.x[i], points.y[i]}; };
    Trace trace{spread_points(points.size(), listed ? 50 : 16, point),
                step.cycle.candidates.info(order[row]).id};
    if (order[row] == step.result.best_index) winner.traces.push_back({trace.points});
    if (listed) trace.row = row;
    if (!scored.invalid) trace.values = {scored.score};
    (scored.invalid ? invalid : valid).traces.push_back(std::move(trace));
  }
  layers.insert(layers.end(), {winner, invalid, valid});
}

Pose2 pose_on(const CandidatePoints& points, double time) {
  const Between place = locate(points.t, time);
  return {place.of(points.x), place.of(points.y),
          points.yaw[place.step + (place.fraction > 0.5 ? 1 : 0)]};
}

/// A cross where each finding begins, and for the picked candidate the bodies at that moment.
void add_findings(std::vector<Layer>& layers, const replay::RankedCycle& step,
                  std::span<const std::size_t> order, const Vehicle& vehicle) {
  const replay::Cycle& cycle = step.cycle;
  Layer bodies{"", Colour::red, Pen::dashed, Role::when_picked};
  Layer crosses{"finding", Colour::red, Pen::crosses, Role::context};
  for (std::size_t row = 0; row < std::min(order.size(), listed_candidates); ++row) {
    const CandidateInfo& info = cycle.candidates.info(order[row]);
    // The times of findings are those of the points as they were mended.
    const CandidatePoints given = cycle.candidates.points(order[row]);
    std::vector<double> storage(screening_storage_per_point * given.size());
    const CandidatePoints points = screen_points(given, storage).points;
    for (const validate::Finding& finding : step.validation.findings(order[row])) {
      const Pose2 pose = pose_on(points, finding.time);
      crosses.traces.push_back({.points = {pose.position()},
                                .label = fmt::format("{}: {}", info.id, brief(finding, cycle)),
                                .row = row});
      if (&finding != step.validation.worst_finding(order[row])) continue;
      bodies.traces.push_back(
          {.points = closed(placed(vehicle.footprint().corners(), pose)), .row = row});
      if (!finding.object) continue;
      const Object& object = cycle.objects->list[*finding.object];
      const Pose2 there =
          object.pose_at(to_seconds(info.stamp - cycle.objects->stamp) + finding.time);
      bodies.traces.push_back(
          {.points = closed(placed(outline_of(object.shape), there)), .row = row});
    }
  }
  layers.insert(layers.end(), {bodies, crosses});
}

}  // namespace

std::optional<Point2> position_in(const replay::RankedCycle& step) {
  if (step.cycle.ego) return step.cycle.ego->position();
  if (!step.result.best_index) return std::nullopt;
  const CandidatePoints points = step.cycle.candidates.points(*step.result.best_index);
  return Point2{points.x[0], points.y[0]};
}

std::vector<Layer> scene_layers(const replay::RankedCycle& step, std::span<const std::size_t> order,
                                const Vehicle& vehicle) {
  std::vector<Layer> layers;
  if (step.cycle.objects) add_objects(layers, step.cycle, position_in(step).value_or(Point2()));
  if (const auto& ego = step.cycle.ego) {
    const Trace body{placed(vehicle.footprint().corners(), {ego->x, ego->y, ego->yaw}),
                     ego->v_known ? fmt::format("vehicle at {:.2f} m/s", ego->v) : "vehicle"};
    layers.push_back({"vehicle", Colour::blue, Pen::area, Role::subject, {body}});
  }
  add_candidates(layers, step, order);
  add_findings(layers, step, order, vehicle);
  return layers;
}

std::shared_ptr<const std::vector<Layer>> RoadBackdrop::around(const replay::Cycle& cycle,
                                                               Point2 position) {
  constexpr double reach = 600;  // m
  const bool near_its_edge = cut_around_ && norm(position - *cut_around_) > reach / 2;
  if (cycle.road == road_ && cycle.centerline == route_ && !near_its_edge) return layers_;
  road_ = cycle.road;
  route_ = cycle.centerline;
  cut_around_.reset();

  Layer road{"road", Colour::pale, Pen::area, Role::context};
  for (const Road::Area& area : road_ ? road_->areas() : std::span<const Road::Area>()) {
    const Box2 box = Box2::around(area.outline);
    if (norm(box.centre - position) < reach + norm({box.half_length, box.half_width})) {
      road.traces.push_back({area.outline});
    } else {
      cut_around_ = position;
    }
  }
  Layer route{"route", Colour::sky, Pen::dashed, Role::context};
  for (const Polyline& piece : route_ ? route_->pieces : std::span<const Polyline>()) {
    route.traces.push_back({piece});
  }
  layers_ = std::make_shared<std::vector<Layer>>(std::vector{road, route});
  return layers_;
}

}  // namespace trajudge::report
