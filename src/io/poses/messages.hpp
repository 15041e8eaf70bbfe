#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include "io/bag/messages/common.hpp"
#include "trajudge/io/bag.hpp"
#include "trajudge/trajectory/poses.hpp"

namespace trajudge::io {

inline Pose pose_of(const msg::Pose& pose) {
  return {{pose.x, pose.y, pose.z}, {pose.qx, pose.qy, pose.qz, pose.qw}};
}

/// sec + nanosec·1e-9, rounded as in other tools: ties between stamps depend on it.
inline double message_seconds(Stamp stamp) {
  const auto whole = std::chrono::floor<std::chrono::seconds>(stamp);
  return static_cast<double>(whole.count()) + static_cast<double>((stamp - whole).count()) * 1e-9;
}

/// ROS 1 wrote "/map" for "map", and topics are recorded either way.
inline std::string_view without_slash(std::string_view name) {
  return name.starts_with('/') ? name.substr(1) : name;
}

/// The topics of that name.
inline TopicSet topics_named(const Bag& bag, std::string_view name) {
  TopicSet found;
  for (std::size_t i = 0; i < bag.topics().size(); ++i) {
    if (without_slash(bag.topics()[i].name) == without_slash(name)) found.push_back(i);
  }
  return found;
}

/// Samples the chain TOPIC:PARENT.CHILD[:STATIC_TOPIC].
PoseSeries read_tf_chain(const Bag& bag, const std::string& id, FunctionRef<void(double)> progress,
                         Warnings& warnings);

bool is_tf_type(std::string_view type);

}  // namespace trajudge::io
