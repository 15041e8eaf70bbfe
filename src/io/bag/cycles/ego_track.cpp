#include "io/bag/cycles/ego_track.hpp"

#include <cmath>

#include "io/bag/decode.hpp"
#include "io/bag/messages/odometry.hpp"

namespace trajudge::io {

std::optional<EgoState> EgoTrack::at(Stamp log_time, std::string_view frame) {
  constexpr std::chrono::seconds oldest{1};
  for (BagMessage message; odometry_->next_until(log_time, message);) latest_ = message;
  if (!latest_ || log_time - latest_->log_time > oldest) return std::nullopt;

  const msg::Odometry odometry = decode(bag_, *latest_, msg::read_odometry);
  if (!msg::same_frame(odometry.header.frame, frame)) {
    warn(fmt::format("is in the frame {:?}, but candidates are in {:?}", odometry.header.frame,
                     frame));
    return std::nullopt;
  }
  const Point2 forward = odometry.pose.forward();
  const EgoState ego{odometry.pose.x, odometry.pose.y, std::atan2(forward.y, forward.x),
                     odometry.linear[0]};
  if (!std::isfinite(ego.x + ego.y + ego.v + forward.x + forward.y) || forward == Point2{}) {
    warn("has a NaN, an infinity or a quaternion of zeros in some messages");
    return std::nullopt;
  }
  stamp_ = odometry.header.stamp;
  return ego;
}

void EgoTrack::warn(std::string_view problem) {
  warnings_.add(
      fmt::format("{}: {} {}, so those cycles have no ego pose; choose other odometry with --topic "
                  "odometry=NAME",
                  bag_.path().string(), bag_.topics()[latest_->topic].name, problem));
}

}  // namespace trajudge::io
