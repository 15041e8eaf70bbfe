#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "trajudge/io/topic_choice.hpp"
#include "trajudge/trajectory/objects.hpp"

namespace trajudge::io {

/// The objects at each cycle. Their topic is neither chosen nor read until a cycle asks for them.
class ObjectTrack {
 public:
  static TopicRole role();

  ObjectTrack(const Bag& bag, TopicOverrides topics, Warnings& warnings);

  /// The latest recorded no later than `log_time`, which must not fall from call to call. `stamp`
  /// is the same moment on the candidates' clock. Null if they are unusable or in another frame.
  std::shared_ptr<const Objects> at(Stamp log_time, Stamp stamp, std::string_view frame);

 private:
  void read_latest(Stamp clock_offset);
  void warn(std::string_view problem);

  const Bag& bag_;
  TopicOverrides topics_;
  Warnings& warnings_;
  std::unique_ptr<MessageStream> stream_;
  BagMessage latest_;
  std::string frame_;
  std::shared_ptr<const Objects> objects_;
};

}  // namespace trajudge::io
