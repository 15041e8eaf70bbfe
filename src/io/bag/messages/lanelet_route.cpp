#include "io/bag/messages/lanelet_route.hpp"

#include "io/bag/cdr_reader.hpp"
#include "io/bag/cdr_writer.hpp"

namespace trajudge::io::msg {
namespace {

constexpr std::size_t least_primitive_bytes = 8 + 4;

/// A pose that nobody has set is at the origin.
std::optional<Point2> read_position(CdrReader& cdr) {
  const Pose pose = read_pose(cdr);
  const Point2 position{pose.x, pose.y};
  return position == Point2{} ? std::nullopt : std::optional(position);
}

RoutePrimitive read_primitive(CdrReader& cdr) {
  return {cdr.number<std::int64_t>(), std::string(cdr.string())};
}

void write_primitive(CdrWriter& cdr, const RoutePrimitive& primitive) {
  cdr.number(primitive.id);
  cdr.string(primitive.type);
}

}  // namespace

LaneletRoute read_lanelet_route(std::string_view message) {
  CdrReader cdr(message);
  LaneletRoute read{read_header(cdr), {.start = read_position(cdr), .goal = read_position(cdr)}};
  read.route.segments.resize(cdr.length(least_primitive_bytes + 4));
  for (RouteSegment& segment : read.route.segments) {
    segment.preferred = read_primitive(cdr);
    segment.primitives.resize(cdr.length(least_primitive_bytes));
    for (RoutePrimitive& primitive : segment.primitives) primitive = read_primitive(cdr);
  }
  // The fields that follow differ between versions, and none of them matters here.
  return read;
}

void write(CdrWriter& cdr, const LaneletRoute& message) {
  write(cdr, message.header);
  for (const std::optional<Point2>& end : {message.route.start, message.route.goal}) {
    write(cdr, end ? Pose{.x = end->x, .y = end->y} : Pose{});
  }
  cdr.length(message.route.segments.size());
  for (const RouteSegment& segment : message.route.segments) {
    write_primitive(cdr, segment.preferred);
    cdr.length(segment.primitives.size());
    for (const RoutePrimitive& primitive : segment.primitives) write_primitive(cdr, primitive);
  }
  write(cdr, Uuid{});
  cdr.number(false);  // allow_modification
}

}  // namespace trajudge::io::msg
