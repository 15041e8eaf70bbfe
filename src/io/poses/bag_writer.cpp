#include <fmt/format.h>

#include <algorithm>
#include <system_error>
#include <tuple>

#include "io/bag/cdr_writer.hpp"
#include "io/bag/mcap/writer.hpp"
#include "io/bag/messages/common.hpp"
#include "io/bag/messages/definitions.hpp"
#include "io/bag/ros1/writer.hpp"
#include "trajudge/io/output_group.hpp"
#include "trajudge/io/pose_bag.hpp"

namespace trajudge::io {
namespace {

constexpr std::string_view ros2_type = "geometry_msgs/msg/PoseStamped";

constexpr ros1::MessageType ros1_type{
    "geometry_msgs/PoseStamped", "d3812c3cbc69362b77dc0b19b345f8f5",
    "std_msgs/Header header\ngeometry_msgs/Pose pose\n"
    "================================================================================\n"
    "MSG: std_msgs/Header\nuint32 seq\ntime stamp\nstring frame_id\n"
    "================================================================================\n"
    "MSG: geometry_msgs/Pose\ngeometry_msgs/Point position\ngeometry_msgs/Quaternion orientation\n"
    "================================================================================\n"
    "MSG: geometry_msgs/Point\nfloat64 x\nfloat64 y\nfloat64 z\n"
    "================================================================================\n"
    "MSG: geometry_msgs/Quaternion\nfloat64 x\nfloat64 y\nfloat64 z\nfloat64 w\n"};

struct Entry {
  Stamp stamp{};
  std::uint16_t topic = 0;
  std::size_t index = 0;
};

/// Every pose of every topic, by time.
std::vector<Entry> entries_of(std::span<const PoseTopic> topics) {
  std::vector<Entry> entries;
  for (std::size_t topic = 0; topic < topics.size(); ++topic) {
    const PoseSeries& poses = *topics[topic].poses;
    if (!poses.timed() || poses.times.front() < 0 || poses.times.back() >= INT32_MAX) {
      throw Error(fmt::format("{}: a bag needs stamps, from 0 to {} s", poses.name, INT32_MAX));
    }
    for (std::size_t i = 0; i < poses.size(); ++i) {
      entries.push_back({poses.stamp(i), static_cast<std::uint16_t>(topic), i});
    }
  }
  std::ranges::sort(entries, {}, [](const Entry& entry) {
    return std::tuple(entry.stamp, entry.topic, entry.index);
  });
  return entries;
}

msg::Pose message_pose(const PoseSeries& p, std::size_t i) {
  return {p.x[i], p.y[i], p.z[i], p.qx[i], p.qy[i], p.qz[i], p.qw[i]};
}

void write_mcap(const std::filesystem::path& path, std::span<const PoseTopic> topics,
                std::span<const Entry> entries) {
  mcap::Writer file(path);
  std::vector<std::uint16_t> channels;
  for (const PoseTopic& topic : topics) {
    channels.push_back(file.add_topic(topic.name, ros2_type, msg::definition_of(ros2_type)));
  }
  CdrWriter cdr;
  for (const auto& [stamp, topic, index] : entries) {
    cdr.begin();
    msg::write(cdr, msg::Header{stamp, topics[topic].poses->world_frame});
    msg::write(cdr, message_pose(*topics[topic].poses, index));
    file.write(channels[topic], stamp, cdr.message());
  }
  file.commit();
}

void write_metadata(const std::filesystem::path& path, std::string_view mcap_name,
                    std::span<const PoseTopic> topics, std::span<const Entry> entries) {
  OutputFile file(path);
  file.write(fmt::format(
      "rosbag2_bagfile_information:\n  version: 4\n  storage_identifier: mcap\n"
      "  relative_file_paths: [{:?}]\n  duration: {{nanoseconds: {}}}\n"
      "  starting_time: {{nanoseconds_since_epoch: {}}}\n  message_count: {}\n"
      "  compression_format: ''\n  compression_mode: ''\n  topics_with_message_count:\n",
      mcap_name, (entries.back().stamp - entries.front().stamp).count(),
      entries.front().stamp.count(), entries.size()));
  for (const PoseTopic& topic : topics) {
    file.write(
        fmt::format("    - message_count: {}\n      topic_metadata: {{name: {:?}, type: {}, "
                    "serialization_format: cdr, offered_qos_profiles: ''}}\n",
                    topic.poses->size(), topic.name, ros2_type));
  }
  file.commit();
}

}  // namespace

void write_ros1_bag(const std::filesystem::path& path, std::span<const PoseTopic> topics) {
  ros1::Writer file(path);
  for (const PoseTopic& topic : topics) file.add_topic(topic.name, ros1_type);
  std::string message;
  for (const auto& [stamp, topic, index] : entries_of(topics)) {
    const PoseSeries& poses = *topics[topic].poses;
    message = bytes_of(static_cast<std::uint32_t>(index));
    message += ros1::time_bytes(stamp);
    message += ros1::sized(poses.world_frame);
    message += bytes_of(message_pose(poses, index));
    file.write(topic, stamp, message);
  }
  file.commit();
}

void write_ros2_bag(const std::filesystem::path& folder, std::span<const PoseTopic> topics) {
  const std::vector<Entry> entries = entries_of(topics);
  std::error_code error;
  if (std::filesystem::exists(folder, error)) {
    throw Error(folder.string() + ": cannot be made: it exists already");
  }
  OutputGroup bag;
  bag.make_folder(folder);
  const std::string mcap_name = folder.filename().string() + "_0.mcap";
  write_mcap(folder / mcap_name, topics, entries);
  write_metadata(folder / "metadata.yaml", mcap_name, topics, entries);
  bag.commit();
}

}  // namespace trajudge::io
