#include "trajudge/io/recorded_drives.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "io/bag/messages/candidates.hpp"
#include "trajudge/base/error.hpp"
#include "trajudge/io/commonroad.hpp"
#include "trajudge/io/input_file.hpp"
#include "trajudge/io/pose_bag.hpp"
#include "trajudge/io/pose_table.hpp"
#include "trajudge/io/shared_map.hpp"
#include "trajudge/io/topic_choice.hpp"

namespace trajudge::io {
namespace {

namespace fs = std::filesystem;

/// Lanelets are joined by sharing their nodes, so equal ends are exactly equal.
using Ends = std::array<double, 6>;

Ends ends(const MapPoint& a, const MapPoint& b) { return {a.x, a.y, a.z, b.x, b.y, b.z}; }

std::vector<replay::Lane> lanes_of(LaneletMap map) {
  std::erase_if(map.lanelets, [](const Lanelet& lanelet) {
    return !lanelet.for_cars() || lanelet.left.size() < 2 || lanelet.right.size() < 2;
  });
  if (map.lanelets.empty()) throw Error(map.origin + ": the map has no lane for cars");
  std::multimap<Ends, std::size_t> by_start;
  std::map<Ends, std::size_t> by_left_bound;
  std::vector<replay::Lane> lanes;
  for (const Lanelet& lanelet : map.lanelets) {
    by_start.emplace(ends(lanelet.left.front(), lanelet.right.front()), lanes.size());
    by_left_bound.emplace(ends(lanelet.left.front(), lanelet.left.back()), lanes.size());
    lanes.push_back({.id = std::to_string(lanelet.id),
                     .left = flattened(lanelet.left),
                     .right = flattened(lanelet.right),
                     .speed_limit = lanelet.speed_limit});
  }
  for (std::size_t i = 0; i < lanes.size(); ++i) {
    const Lanelet& lanelet = map.lanelets[i];
    auto [next, end] = by_start.equal_range(ends(lanelet.left.back(), lanelet.right.back()));
    for (; next != end; ++next) lanes[i].successors.push_back(next->second);
    const auto right = by_left_bound.find(ends(lanelet.right.front(), lanelet.right.back()));
    if (right == by_left_bound.end()) continue;
    lanes[i].right_neighbour = right->second;
    lanes[right->second].left_neighbour = i;
  }
  return lanes;
}

RecordedDrives on_map(const PoseSeries& poses, const fs::path& path, const CycleLogOptions& options,
                      Warnings& warnings) {
  if (!options.map) {
    throw Error(path.string() +
                ": the log has no candidates, and sampling them needs the lanes; add --map "
                "FILE.osm");
  }
  if (!poses.timed() || !poses.has_orientations) {
    throw Error(path.string() + ": sampling candidates needs poses with time and orientation");
  }
  if (options.route) {
    warnings.add(path.string() + ": --route is not used: the route is where the vehicle went");
  }
  return {{.lanes = lanes_of(map_of(options, warnings)->lanes())}, replay::tracks_of(poses)};
}

std::optional<RecordedDrives> read_bag(const fs::path& path, const CycleLogOptions& options,
                                       Warnings& warnings) {
  const Bag bag(path, warnings);
  const auto has_candidates = [](const BagTopic& topic) {
    return topic.type == msg::Candidates::type && topic.count > 0;
  };
  if (std::ranges::any_of(bag.topics(), has_candidates)) return std::nullopt;
  const TopicRole odometry{"odometry", pose_message_types(), {"localization/kinematic_state"}};
  check_roles(options.topics, std::array{odometry});
  const std::string& topic = bag.topics()[require_topic(bag, odometry, options.topics)].name;
  return on_map(
      read_bag_poses(bag, topic, false, [](double) {}, warnings), path, options, warnings);
}

}  // namespace

std::optional<RecordedDrives> read_recorded_drives(const fs::path& path,
                                                   const CycleLogOptions& options,
                                                   Warnings& warnings) {
  if (is_bag(path)) return read_bag(path, options, warnings);
  const std::string start = read_first_bytes(path, 4096);
  const std::size_t first = start.find_first_not_of("\xEF\xBB\xBF \t\r\n");
  if (first == std::string::npos || start[first] == '{') return std::nullopt;
  if (start[first] == '<') return RecordedDrives{read_commonroad(path, warnings)};
  return on_map(read_pose_table(path, {}, warnings), path, options, warnings);
}

}  // namespace trajudge::io
