#include "io/bag/cycles/route_track.hpp"

#include <utility>

#include "io/bag/decode.hpp"
#include "io/bag/messages/lanelet_route.hpp"

namespace trajudge::io {

RouteTrack::RouteTrack(const Bag& bag, std::optional<std::size_t> topic,
                       std::unique_ptr<MessageStream> routes, const CycleLogOptions& options,
                       Warnings& warnings)
    : bag_(bag), routes_(std::move(routes)), warnings_(warnings), map_(map_of(options, warnings)) {
  if (options.route) {
    if (!map_) {
      throw Error(fmt::format("{}: a route only names lanes; give their map with --map FILE.osm",
                              options.route->string()));
    }
    follow(read_route(*options.route));
  } else if (map_ && !topic) {
    warnings.add(fmt::format(
        "{}: the bag has no route, so the map gives no centerline; add --route FILE.yaml",
        bag.path().string()));
  }
}

std::shared_ptr<const Centerline> RouteTrack::at(Stamp log_time, std::string_view frame) {
  BagMessage latest;
  bool changed = false;
  while (routes_->next_until(log_time, latest)) changed = true;
  if (changed) {
    msg::LaneletRoute message = decode(bag_, latest, msg::read_lanelet_route);
    message.route.origin = bag_.locate(latest);
    frame_ = message.header.frame;
    follow(message.route);
  }
  if (msg::same_frame(frame_, frame)) return centerline_;
  warnings_.add(fmt::format(
      "{}: the route is in the frame {:?}, but candidates are in {:?}, so those cycles have no "
      "centerline",
      bag_.path().string(), frame_, frame));
  return nullptr;
}

void RouteTrack::follow(const Route& route) {
  if (route.segments == segments_) return;
  segments_ = route.segments;
  Centerline centerline = route_centerline(map_->lanes(), route);
  centerline_ = centerline.pieces.empty()
                    ? nullptr
                    : std::make_shared<const Centerline>(std::move(centerline));
}

}  // namespace trajudge::io
