#include <algorithm>
#include <cmath>

#include "trajudge/io/jsonl_cycles.hpp"

namespace trajudge::io {
namespace {

void write_points(JsonWriter& json, std::span<const Point2> points) {
  json.begin_array();
  for (const Point2 point : points) json.begin_array().value(point.x).value(point.y).end_array();
  json.end_array();
}

void write_road(JsonWriter& json, const Road* road) {
  const std::span areas = road ? road->areas() : std::span<const Road::Area>();
  json.key("drivable").begin_array();
  for (const Road::Area& area : areas) write_points(json, area.outline);
  json.end_array();
  if (road == nullptr || !road->lowest_speed_limit()) return;
  json.key("drivable_speed_limits").begin_array();
  for (const Road::Area& area : areas) json.value(area.speed_limit);
  json.end_array();
}

void write_object(JsonWriter& json, const Object& object) {
  json.begin_object().field("id", object.id);
  const Shape& shape = object.shape;
  if (shape.kind() == Shape::Kind::polygon) {
    write_points(json.key("polygon"), shape.vertices());
  } else if (shape.kind() == Shape::Kind::circle) {
    json.field("radius", shape.radius());
  } else {
    json.field("length", 2 * shape.bounds().half_length)
        .field("width", 2 * shape.bounds().half_width);
  }
  if (object.appears > 0) json.field("appears", object.appears);
  if (std::isfinite(object.vanishes)) json.field("vanishes", object.vanishes);
  json.key("paths").begin_array().begin_object().field("confidence", 1).field("dt", object.dt);
  for (const auto& [name, coordinate] :
       {std::pair{"x", &Pose2::x}, {"y", &Pose2::y}, {"yaw", &Pose2::yaw}}) {
    json.key(name).begin_array();
    for (const Pose2& pose : object.path) json.value(pose.*coordinate);
    json.end_array();
  }
  json.end_object().end_array().end_object();
}

void write_centerline(JsonWriter& json, const Centerline* centerline) {
  const bool one_piece = centerline != nullptr && centerline->pieces.size() == 1;
  if (!one_piece) json.begin_array();
  for (const Polyline& piece : centerline ? centerline->pieces : std::span<const Polyline>()) {
    write_points(json, piece);
  }
  if (!one_piece) json.end_array();
}

void write_candidate(JsonWriter& json, const CandidateInfo& info, const CandidatePoints& points,
                     Stamp cycle_stamp) {
  json.begin_object().field("id", info.id);
  if (!info.generator.empty()) json.field("generator", info.generator);
  if (info.risk) json.field("risk", to_string(*info.risk));
  if (info.stamp != cycle_stamp) json.field("stamp", info.stamp);
  json.field("t", points.t).field("x", points.x).field("y", points.y);
  json.field("yaw", points.yaw).field("v", points.v);
  if (std::ranges::any_of(points.v_lat, [](double speed) { return speed != 0; })) {
    json.field("v_lat", points.v_lat);
  }
  json.end_object();
}

}  // namespace

void JsonlCycleWriter::write(const replay::Cycle& cycle) {
  json_.clear();
  json_.begin_object().field("stamp", cycle.stamp);
  if (const std::optional<EgoState>& ego = cycle.ego) {
    json_.key("ego").begin_object().field("x", ego->x).field("y", ego->y);
    json_.field("yaw", ego->yaw);
    if (ego->v_known) json_.field("v", ego->v);
    json_.end_object();
  }
  if (cycle.centerline != centerline_) {
    centerline_ = cycle.centerline;
    write_centerline(json_.key("centerline"), centerline_.get());
  }
  if (cycle.road != road_) {
    road_ = cycle.road;
    write_road(json_, road_.get());
  }
  if (cycle.speed_limit) json_.field("speed_limit", *cycle.speed_limit);
  if (cycle.objects) {
    if (cycle.objects->stamp != cycle.stamp) json_.field("objects_stamp", cycle.objects->stamp);
    json_.key("objects").begin_array();
    for (const Object& object : cycle.objects->list) write_object(json_, object);
    json_.end_array();
  }
  json_.key("candidates").begin_array();
  for (std::size_t i = 0; i < cycle.candidates.size(); ++i) {
    write_candidate(json_, cycle.candidates.info(i), cycle.candidates.points(i), cycle.stamp);
  }
  file_.write(json_.end_array().end_object().end_line().text());
}

}  // namespace trajudge::io
