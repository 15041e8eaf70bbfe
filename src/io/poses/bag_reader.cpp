#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "io/bag/decode.hpp"
#include "io/poses/matrices.hpp"
#include "io/poses/messages.hpp"
#include "trajudge/io/pose_bag.hpp"
#include "trajudge/io/topic_choice.hpp"

namespace trajudge::io {
namespace {

/// What follows the header of a message with one pose.
struct MessageForm {
  std::string_view type;
  bool child_frame = false;
  bool orientation = true;
  bool covariance = false;
  std::size_t other_numbers = 0;
};

constexpr std::array<MessageForm, 5> forms{{
    {"geometry_msgs/msg/PoseStamped"},
    {"geometry_msgs/msg/PoseWithCovarianceStamped", false, true, true},
    {"geometry_msgs/msg/TransformStamped", true},
    {"geometry_msgs/msg/PointStamped", false, false},
    {"nav_msgs/msg/Odometry", true, true, true, 6 + 36},
}};

constexpr std::string_view path_type = "nav_msgs/msg/Path";

/// ROS puts position first, and gives rotations about the fixed axes of the header's frame.
PoseCovariance read_covariance(CdrReader& cdr, const Quaternion& orientation) {
  std::array<double, 36> entries{};
  for (double& entry : entries) entry = cdr.number<double>();
  const auto block = [&](std::size_t first) {
    return matrix_of([&](std::size_t k) { return entries[first + k / 3 * 6 + k % 3]; });
  };
  const Matrix3 rotation = to_matrix(normalized(orientation));
  return {block(0), transposed(rotation) * block(21) * rotation};
}

struct TopicReader {
  PoseCollector collector;
  bool covariances;
  std::size_t count = 0;
  std::string world_frame{};

  bool add(const msg::Header& header, const Pose& pose) {
    if (count == 0) world_frame = header.frame;
    return collector.add(++count, header.stamp, message_seconds(header.stamp), pose);
  }

  void read_pose(CdrReader& cdr, const MessageForm& form) {
    const msg::Header header = msg::read_header(cdr);
    if (form.child_frame) cdr.string();
    const Pose pose =
        form.orientation ? pose_of(msg::read_pose(cdr))
                         : Pose{{cdr.number<double>(), cdr.number<double>(), cdr.number<double>()}};
    const bool added = add(header, pose);
    if (form.covariance && covariances && added) {
      collector.add_covariance(read_covariance(cdr, pose.rotation));
    } else if (form.covariance) {
      cdr.bytes(36 * sizeof(double));
    }
    cdr.bytes(form.other_numbers * sizeof(double));
    cdr.expect_end();
  }

  void read_path(CdrReader& cdr) {
    msg::read_header(cdr);
    for (std::size_t left = cdr.length(sizeof(msg::Pose)); left > 0; --left) {
      const msg::Header header = msg::read_header(cdr);
      add(header, pose_of(msg::read_pose(cdr)));
    }
    cdr.expect_end();
  }
};

std::size_t pose_topic(const Bag& bag, const std::string& name) {
  for (const std::size_t topic : topics_named(bag, name)) {
    if (!is_tf_type(bag.topics()[topic].type)) continue;
    throw Error(fmt::format("{}: {} holds many transforms; name two frames, as in {}:map.base_link",
                            bag.path().string(), name, name));
  }
  return require_topic(bag, {"estimate", pose_message_types()}, {{"estimate", name}});
}

}  // namespace

std::vector<std::string> pose_message_types() {
  std::vector<std::string> types{std::string(path_type)};
  for (const MessageForm& form : forms) types.emplace_back(form.type);
  return types;
}

bool has_pose_source(const Bag& bag, std::string_view id) {
  return !topics_named(bag, id.substr(0, id.find(':'))).empty();
}

PoseSeries read_bag_poses(const Bag& bag, const std::string& id, bool covariances,
                          FunctionRef<void(double)> progress, Warnings& warnings) {
  if (id.find(':') != std::string::npos && topics_named(bag, id).empty()) {
    return read_tf_chain(bag, id, progress, warnings);
  }
  const std::size_t topic = pose_topic(bag, id);
  const auto* const form = std::ranges::find(forms, bag.topics()[topic].type, &MessageForm::type);
  const bool is_path = form == forms.end();
  const std::string name = fmt::format("{} {}", bag.path().string(), id);
  TopicReader reader{PoseCollector(name), covariances};
  const auto stream = bag.read({topic});
  BagMessage message;
  std::string last_path;
  while (stream->next(message)) {
    progress(stream->progress());
    if (is_path) {
      last_path = message.data;
    } else {
      decode(bag, message, [&](CdrReader& cdr) { reader.read_pose(cdr, *form); });
    }
  }
  if (is_path) {
    message.data = last_path;
    decode(bag, message, [&](CdrReader& cdr) { reader.read_path(cdr); });
  }
  const auto locate = [&](std::size_t number) {
    return fmt::format("{}, {} {}", name, is_path ? "pose" : "message", number);
  };
  PoseSeries poses = std::move(reader.collector).finish(locate, warnings);
  poses.world_frame = reader.world_frame;
  poses.has_orientations = is_path || form->orientation;
  if (!poses.has_orientations) warnings.add(fmt::format("{}: has positions only", name));
  return poses;
}

}  // namespace trajudge::io
