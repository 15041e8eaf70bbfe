// CDR messages, which are put in a sound bag. Each follows the name of its topic and a line break.

#include <algorithm>
#include <map>
#include "input.hpp"
#include "io/bag/mcap/writer.hpp"

namespace trajudge::fuzz {

namespace {

const std::map<std::string_view, std::string_view>& types() {
  static const std::map<std::string_view, std::string_view> by_topic{
      {"/candidates", "autoware_internal_planning_msgs/CandidateTrajectories"},
      {"/reports", "autoware_trajectory_validator/ValidationReportArray"},
      {"/objects", "autoware_perception_msgs/PredictedObjects"},
      {"/route", "autoware_planning_msgs/LaneletRoute"},
      {"/odom", "nav_msgs/Odometry"},
      {"/path", "nav_msgs/Path"},
      {"/cmd_vel", "geometry_msgs/Twist"},
      {"/cmd_vel_nav", "geometry_msgs/TwistStamped"},
      {"/pose", "geometry_msgs/PoseStamped"},
      {"/amcl", "geometry_msgs/PoseWithCovarianceStamped"},
      {"/point", "geometry_msgs/PointStamped"},
      {"/vicon", "geometry_msgs/TransformStamped"},
      {"/tf", "tf2_msgs/TFMessage"},
      {"/tf_static", "tf2_msgs/TFMessage"}};
  return by_topic;
}

}  // namespace

/// In place of a topic, "map" brings a Lanelet2 map and "definition" that of the topics after it.
void read(std::string_view input, Warnings& warnings) {
  io::mcap::Writer writer(folder() / "drive.mcap");
  std::map<std::string_view, std::uint16_t> topics;
  std::string_view definition;
  Stamp time = std::chrono::seconds(100);
  for (const std::string_view part : parts_of(input)) {
    const std::string_view name = part.substr(0, part.find('\n'));
    const std::string_view data = part.substr(std::min(name.size() + 1, part.size()));
    if (name == "map") save("map.osm", data);
    if (name == "definition") definition = data;
    if (!types().contains(name)) continue;
    if (!topics.contains(name)) topics[name] = writer.add_topic(name, types().at(name), definition);
    writer.write(topics[name], time += std::chrono::milliseconds(150), data);
  }
  writer.commit();
  read_bag(folder() / "drive.mcap", warnings);
}

}  // namespace trajudge::fuzz
