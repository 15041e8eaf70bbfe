#include "io/bag/messages/definitions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "trajudge/base/text.hpp"

namespace trajudge::io::msg {
namespace {

/// The members of each type that we write, in the order of the wire.
const std::map<std::string_view, std::vector<std::string_view>>& known_types() {
  static const std::map<std::string_view, std::vector<std::string_view>> types{
      {"builtin_interfaces/Time", {"int32 sec", "uint32 nanosec"}},
      {"builtin_interfaces/Duration", {"int32 sec", "uint32 nanosec"}},
      {"std_msgs/Header", {"builtin_interfaces/Time stamp", "string frame_id"}},
      {"std_msgs/String", {"string data"}},
      {"unique_identifier_msgs/UUID", {"uint8[16] uuid"}},
      {"geometry_msgs/Point", {"float64 x", "float64 y", "float64 z"}},
      {"geometry_msgs/Vector3", {"float64 x", "float64 y", "float64 z"}},
      {"geometry_msgs/Quaternion", {"float64 x", "float64 y", "float64 z", "float64 w"}},
      {"geometry_msgs/Pose",
       {"geometry_msgs/Point position", "geometry_msgs/Quaternion orientation"}},
      {"geometry_msgs/PoseStamped", {"std_msgs/Header header", "geometry_msgs/Pose pose"}},
      {"geometry_msgs/Twist", {"geometry_msgs/Vector3 linear", "geometry_msgs/Vector3 angular"}},
      {"geometry_msgs/PoseWithCovariance", {"geometry_msgs/Pose pose", "float64[36] covariance"}},
      {"geometry_msgs/TwistWithCovariance",
       {"geometry_msgs/Twist twist", "float64[36] covariance"}},
      {"nav_msgs/Odometry",
       {"std_msgs/Header header", "string child_frame_id", "geometry_msgs/PoseWithCovariance pose",
        "geometry_msgs/TwistWithCovariance twist"}},
      {"autoware_planning_msgs/TrajectoryPoint",
       {"builtin_interfaces/Duration time_from_start", "geometry_msgs/Pose pose",
        "float32 longitudinal_velocity_mps", "float32 lateral_velocity_mps",
        "float32 acceleration_mps2", "float32 heading_rate_rps", "float32 front_wheel_angle_rad",
        "float32 rear_wheel_angle_rad"}},
      {"autoware_planning_msgs/LaneletPrimitive", {"int64 id", "string primitive_type"}},
      {"autoware_planning_msgs/LaneletSegment",
       {"autoware_planning_msgs/LaneletPrimitive preferred_primitive",
        "autoware_planning_msgs/LaneletPrimitive[] primitives"}},
      {"autoware_planning_msgs/LaneletRoute",
       {"std_msgs/Header header", "geometry_msgs/Pose start_pose", "geometry_msgs/Pose goal_pose",
        "autoware_planning_msgs/LaneletSegment[] segments", "unique_identifier_msgs/UUID uuid",
        "bool allow_modification"}},
      {"autoware_vehicle_msgs/TurnIndicatorsCommand",
       {"uint8 NO_COMMAND=0", "uint8 DISABLE=1", "uint8 ENABLE_LEFT=2", "uint8 ENABLE_RIGHT=3",
        "builtin_interfaces/Time stamp", "uint8 command"}},
      {"autoware_internal_planning_msgs/GeneratorInfo",
       {"unique_identifier_msgs/UUID generator_id", "std_msgs/String generator_name"}},
      {"autoware_internal_planning_msgs/CandidateTrajectory",
       {"std_msgs/Header header", "unique_identifier_msgs/UUID generator_id",
        "autoware_planning_msgs/TrajectoryPoint[] points",
        "autoware_vehicle_msgs/TurnIndicatorsCommand turn_indicators_command"}},
      {"autoware_internal_planning_msgs/CandidateTrajectories",
       {"autoware_internal_planning_msgs/CandidateTrajectory[] candidate_trajectories",
        "autoware_internal_planning_msgs/GeneratorInfo[] generator_info"}},
      {"autoware_internal_planning_msgs/ScoredCandidateTrajectory",
       {"autoware_internal_planning_msgs/CandidateTrajectory candidate_trajectory",
        "float32 score"}},
      {"autoware_internal_planning_msgs/ScoredCandidateTrajectories",
       {"autoware_internal_planning_msgs/ScoredCandidateTrajectory[] scored_candidate_trajectories",
        "autoware_internal_planning_msgs/GeneratorInfo[] generator_info"}},
      {"autoware_trajectory_validator/RiskLevel",
       {"uint8 SAFE=0", "uint8 LOW_CAUTION=1", "uint8 HIGH_CAUTION=2", "uint8 DANGER=3",
        "uint8 FATAL=4", "uint8 level"}},
      {"autoware_trajectory_validator/MetricReport",
       {"string validator_name", "string validator_category", "string metric_name",
        "float64 metric_value", "autoware_trajectory_validator/RiskLevel risk"}},
      {"autoware_trajectory_validator/ValidationReport",
       {"builtin_interfaces/Time trajectory_stamp", "unique_identifier_msgs/UUID generator_id",
        "string generator_name", "autoware_trajectory_validator/RiskLevel risk",
        "autoware_trajectory_validator/MetricReport[] metrics"}},
      {"autoware_trajectory_validator/ValidationReportArray",
       {"autoware_trajectory_validator/ValidationReport[] reports"}}};
  return types;
}

/// Removes from `text` all up to the first of `separators` and that too, and returns the former.
std::string_view take_until(std::string_view& text, std::string_view separators) {
  const std::string_view taken = text.substr(0, text.find_first_of(separators));
  text.remove_prefix(std::min(taken.size() + 1, text.size()));
  return taken;
}

}  // namespace

std::vector<Member> members_of(std::string_view definition, std::string_view inner_type) {
  std::vector<Member> members;
  bool within = false;
  while (!definition.empty()) {
    std::string_view line = take_until(definition, "\n");
    line = trimmed(take_until(line, "#"));
    if (line.starts_with("MSG:")) {
      within = line.substr(line.find_last_of("/ ") + 1) == inner_type;
    } else if (within && !line.empty() && !line.starts_with('=')) {
      const std::string_view type = take_until(line, " \t");
      std::string_view name_and_default = trimmed(take_until(line, "="));
      members.push_back({type, take_until(name_and_default, " \t"), trimmed(line)});
    }
  }
  return members;
}

std::string definition_of(std::string_view type) {
  const std::string outer =
      fmt::format("{}{}", type.substr(0, type.find('/')), type.substr(type.rfind('/')));
  std::vector<std::string_view> types{outer};
  std::string text;
  for (std::size_t i = 0; i < types.size(); ++i) {
    if (i > 0) text += fmt::format("{:=<80}\nMSG: {}\n", "", types[i]);
    for (std::string_view member : known_types().at(types[i])) {
      text += fmt::format("{}\n", member);
      const std::string_view inner = take_until(member, " [");
      if (known_types().contains(inner) && std::ranges::count(types, inner) == 0) {
        types.push_back(inner);
      }
    }
  }
  return text;
}

}  // namespace trajudge::io::msg
