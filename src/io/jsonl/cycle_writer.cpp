#include <algorithm>

#include "trajudge/io/jsonl_cycles.hpp"

namespace trajudge::io {
namespace {

void write_centerline(JsonWriter& json, const Centerline* centerline) {
  const bool one_piece = centerline != nullptr && centerline->pieces.size() == 1;
  if (!one_piece) json.begin_array();
  for (const Polyline& piece : centerline ? centerline->pieces : std::span<const Polyline>()) {
    json.begin_array();
    for (const Point2 point : piece) json.begin_array().value(point.x).value(point.y).end_array();
    json.end_array();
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
    json_.field("yaw", ego->yaw).field("v", ego->v).end_object();
  }
  if (cycle.centerline != centerline_) {
    centerline_ = cycle.centerline;
    write_centerline(json_.key("centerline"), centerline_.get());
  }
  json_.key("candidates").begin_array();
  for (std::size_t i = 0; i < cycle.candidates.size(); ++i) {
    write_candidate(json_, cycle.candidates.info(i), cycle.candidates.points(i), cycle.stamp);
  }
  file_.write(json_.end_array().end_object().end_line().text());
}

}  // namespace trajudge::io
