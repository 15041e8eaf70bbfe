#include "io/bag/cycles/object_track.hpp"

#include <utility>

#include "io/bag/decode.hpp"
#include "io/bag/messages/predicted_objects.hpp"

namespace trajudge::io {
namespace {

constexpr std::chrono::seconds fresh{1};

/// No pipeline delays a message by more than this.
constexpr std::chrono::seconds longest_delay{5};

}  // namespace

TopicRole ObjectTrack::role() {
  return {"objects", {msg::PredictedObjects::type}, {"perception/object_recognition/objects"}};
}

ObjectTrack::ObjectTrack(const Bag& bag, TopicOverrides topics, Warnings& warnings)
    : bag_(bag), topics_(std::move(topics)), warnings_(warnings) {
  // A topic that was named wrongly is refused even if it is never needed.
  if (topics_.contains("objects")) find_topic(bag_, role(), topics_);
}

std::shared_ptr<const Objects> ObjectTrack::at(Stamp log_time, Stamp stamp,
                                               std::string_view frame) {
  if (!stream_) {
    const std::optional<std::size_t> topic = find_topic(bag_, role(), topics_);
    stream_ = bag_.read(topic ? TopicSet{*topic} : TopicSet{});
  }
  bool changed = false;
  while (stream_->next_until(log_time, latest_)) changed = true;
  if (changed) read_latest(stamp - log_time);
  if (!objects_) return nullptr;
  if (!msg::same_frame(frame_, frame)) {
    warn(fmt::format(
        "is in the frame {:?}, but candidates are in {:?}, so those cycles have no objects", frame_,
        frame));
    return nullptr;
  }
  if (log_time - latest_.log_time > fresh) {
    warn("is more than 1 s old in some cycles; its objects are taken to have kept to their paths");
  }
  return objects_;
}

void ObjectTrack::read_latest(Stamp clock_offset) {
  msg::PredictedObjects message = decode(bag_, latest_, msg::read_predicted_objects);
  objects_.reset();
  if (!message.problem.empty()) {
    warn(fmt::format("has an unusable object, so those cycles have no objects: {}",
                     message.problem));
    return;
  }
  Stamp stamp = message.header.stamp;
  if (const Stamp recorded = latest_.log_time + clock_offset;
      std::chrono::abs(stamp - recorded) > longest_delay) {
    warn("is not stamped on the candidates' clock, so its paths begin when it was recorded");
    stamp = recorded;
  }
  frame_ = message.header.frame;
  objects_ = std::make_shared<const Objects>(Objects{stamp, std::move(message.objects)});
}

void ObjectTrack::warn(std::string_view problem) {
  warnings_.add(
      fmt::format("{}: {} {}", bag_.path().string(), bag_.topics()[latest_.topic].name, problem));
}

}  // namespace trajudge::io
