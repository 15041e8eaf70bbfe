#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "trajudge/io/bag.hpp"
#include "trajudge/io/cycle_log.hpp"
#include "trajudge/io/route.hpp"
#include "trajudge/io/shared_map.hpp"

namespace trajudge::io {

/// The centerline at each cycle: of the route in the options, or else of the bag's latest.
class RouteTrack {
 public:
  /// `topic` is that of `routes`. There may be one only if the options have a map but no route.
  RouteTrack(const Bag& bag, std::optional<std::size_t> topic,
             std::unique_ptr<MessageStream> routes, const CycleLogOptions& options,
             Warnings& warnings);

  /// Null without a route in `frame`. `log_time` must not fall from call to call.
  /// Throws Error if the route is not of the map.
  std::shared_ptr<const Centerline> at(Stamp log_time, std::string_view frame);

  /// Null without a map.
  std::shared_ptr<const Road> road() const { return map_ ? map_->road() : nullptr; }

 private:
  void follow(const Route& route);

  const Bag& bag_;
  std::unique_ptr<MessageStream> routes_;
  Warnings& warnings_;
  std::shared_ptr<const SharedMap> map_;
  std::vector<RouteSegment> segments_;
  std::string frame_;
  std::shared_ptr<const Centerline> centerline_;
};

}  // namespace trajudge::io
