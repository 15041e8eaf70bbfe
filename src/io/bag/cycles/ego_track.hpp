#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "trajudge/io/bag.hpp"
#include "trajudge/trajectory/vehicle.hpp"

namespace trajudge::io {

/// The vehicle's state at each cycle, from odometry.
class EgoTrack {
 public:
  EgoTrack(const Bag& bag, std::unique_ptr<MessageStream> odometry, Warnings& warnings)
      : bag_(bag), odometry_(std::move(odometry)), warnings_(warnings) {}

  /// The latest state recorded no later than `log_time`, which must not fall from call to call.
  /// Empty if that is more than 1 s old, is not finite or is in another frame.
  std::optional<EgoState> at(Stamp log_time, std::string_view frame);

  /// When the state that at() last gave was measured.
  Stamp stamp() const { return stamp_; }

 private:
  void warn(std::string_view problem);

  const Bag& bag_;
  std::unique_ptr<MessageStream> odometry_;
  Warnings& warnings_;
  std::optional<BagMessage> latest_;
  Stamp stamp_{};
};

}  // namespace trajudge::io
