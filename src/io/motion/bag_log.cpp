#include <array>
#include <cmath>

#include "io/bag/decode.hpp"
#include "io/bag/messages/odometry.hpp"
#include "io/bag/messages/twist.hpp"
#include "io/motion/formats.hpp"

namespace trajudge::io {
namespace {

/// Goes by log time, the one clock that all messages have.
class BagMotionLog final : public MotionLog {
 public:
  BagMotionLog(Bag bag, const TopicOverrides& topics) : bag_(std::move(bag)) {
    const std::array roles{
        TopicRole{
            "command", {msg::Twist::type, msg::Twist::stamped_type}, {"cmd_vel", "cmd_vel_nav"}},
        TopicRole{"odometry", {msg::Odometry::type}, {"odom", "odometry/filtered"}}};
    check_roles(topics, roles);
    commands_ = find_topic(bag_, roles[0], topics);
    odometry_ = find_topic(bag_, roles[1], topics);
    if (!commands_ && !odometry_) {
      require_topic(bag_,
                    {"command or odometry",
                     {msg::Twist::type, msg::Twist::stamped_type, msg::Odometry::type}},
                    {});
    }
    TopicSet wanted;
    if (commands_) wanted.push_back(*commands_);
    if (odometry_) wanted.push_back(*odometry_);
    stamped_ = commands_ && bag_.topics()[*commands_].type == msg::Twist::stamped_type;
    messages_ = bag_.read(wanted);
  }

  bool next(MotionRecord& record) override {
    if (!messages_->next(message_)) return false;
    record = {message_.log_time};
    if (message_.topic == commands_) {
      const msg::Twist twist =
          decode(bag_, message_, stamped_ ? &msg::read_stamped_twist : &msg::read_twist);
      record.command = {twist.linear[0], twist.linear[1], twist.angular[2]};
    } else {
      const msg::Odometry odometry = decode(bag_, message_, msg::read_odometry);
      const Point2 forward = odometry.pose.forward();
      record.pose = {odometry.pose.x, odometry.pose.y, std::atan2(forward.y, forward.x)};
      record.twist = {odometry.linear[0], odometry.linear[1], odometry.angular[2]};
    }
    return true;
  }

  std::string place() const override { return bag_.locate(message_); }
  double progress() const override { return messages_->progress(); }
  MotionSources sources() const override { return {name_of(commands_), name_of(odometry_)}; }

 private:
  std::string name_of(std::optional<std::size_t> topic) const {
    return topic ? bag_.topics()[*topic].name : "";
  }

  Bag bag_;
  std::optional<std::size_t> commands_;
  std::optional<std::size_t> odometry_;
  bool stamped_ = false;
  std::unique_ptr<MessageStream> messages_;
  BagMessage message_;
};

}  // namespace

std::unique_ptr<MotionLog> open_motion_bag(Bag bag, const TopicOverrides& topics) {
  return std::make_unique<BagMotionLog>(std::move(bag), topics);
}

}  // namespace trajudge::io
