#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "trajudge/io/bag.hpp"
#include "trajudge/trajectory/poses.hpp"

namespace trajudge::io {

/// The message types that are read as poses, TF aside.
std::vector<std::string> pose_message_types();

/// Whether `id` names a topic of the bag, or a TF chain on one.
bool has_pose_source(const Bag& bag, std::string_view id);

/// The poses of a topic, by their header stamps. Of a nav_msgs/Path they are those of the last
/// message. An `id` of the form TOPIC:PARENT.CHILD[:STATIC_TOPIC] gives the pose of CHILD in PARENT
/// ten times a second. `progress` is given the share that has been read.
PoseSeries read_bag_poses(const Bag& bag, const std::string& id, bool covariances,
                          FunctionRef<void(double)> progress, Warnings& warnings);

/// A series to be written as geometry_msgs/PoseStamped.
struct PoseTopic {
  std::string name;
  const PoseSeries* poses = nullptr;
};

void write_ros1_bag(const std::filesystem::path& path, std::span<const PoseTopic> topics);

/// Makes a new folder with an MCAP file and its metadata.yaml.
void write_ros2_bag(const std::filesystem::path& folder, std::span<const PoseTopic> topics);

}  // namespace trajudge::io
