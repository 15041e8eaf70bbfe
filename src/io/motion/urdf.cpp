// On pugixml rather than urdfdom, which sorts joints by name, prints its errors and slows start-up.
#include "trajudge/io/urdf.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "io/numbers.hpp"
#include "io/xml_file.hpp"
#include "trajudge/base/error.hpp"
#include "trajudge/base/text.hpp"

namespace trajudge::io {
namespace {

class UrdfReader {
 public:
  UrdfReader(const std::filesystem::path& path, Warnings& warnings)
      : path_(path), file_(path, {"robot", "URDF", 64}), warnings_(warnings) {}

  Robot read() {
    const pugi::xml_node robot = file_.root();
    for (const pugi::xml_node node : robot.children()) {
      if (std::string_view(node.name()).starts_with("xacro:")) {
        throw Error(file_.place(node) + ": this is a xacro file; expand it with xacro first");
      }
    }
    for (const pugi::xml_node node : robot.children("joint")) {
      const std::size_t index = by_name_.size();
      if (!by_name_.emplace(node.attribute("name").value(), index).second)
        refuse(node, "it appears twice");
      if (!by_link_.emplace(link_of(node, "child"), index).second)
        refuse(node, "its child has another parent");
    }
    std::vector<RobotJoint> joints;
    for (const pugi::xml_node node : robot.children("joint")) joints.push_back(read_joint(node));
    shorten_mimic_chains(joints);
    try {
      return Robot(std::move(joints));
    } catch (const Error& error) {
      throw Error(fmt::format("{}: {}", path_.string(), error.what()));
    }
  }

 private:
  std::string about(pugi::xml_node joint, std::string_view remark) const {
    return fmt::format("{}: joint '{}': {}", file_.place(joint), joint.attribute("name").value(),
                       remark);
  }

  [[noreturn]] void refuse(pugi::xml_node joint, std::string_view cause) const {
    throw Error(about(joint, cause));
  }

  std::string link_of(pugi::xml_node joint, const char* end) const {
    std::string link = joint.child(end).attribute("link").value();
    if (link.empty()) refuse(joint, fmt::format("it names no {} link", end));
    return link;
  }

  /// The numbers of an attribute of a child of `joint`, or `numbers` if it is absent.
  template <std::size_t count>
  std::array<double, count> read_numbers(pugi::xml_node joint, const char* element,
                                         const char* name,
                                         std::array<double, count> numbers) const {
    const pugi::xml_attribute attribute = joint.child(element).attribute(name);
    if (attribute.empty()) return numbers;
    std::string_view rest = trimmed(attribute.value());
    const bool is_limit = std::string_view(element) == "limit";
    bool valid = true;
    for (double& number : numbers) {
      const auto word = rest.substr(0, rest.find_first_of(" \t\r\n"));
      number = parse_number<double>(word).value_or(std::nan(""));
      // Only a limit may be infinite.
      valid = valid && (std::abs(number) < 1e100 || (is_limit && !std::isnan(number)));
      rest = trimmed(rest.substr(word.size()));
    }
    if (!valid || !rest.empty()) {
      refuse(joint,
             fmt::format("{} {}=\"{}\" is not {}", element, name, attribute.value(),
                         std::array{"a number", "", "three numbers", "four numbers"}[count - 1]));
    }
    return numbers;
  }

  double read_number(pugi::xml_node joint, const char* element, const char* name,
                     double absent) const {
    return read_numbers<1>(joint, element, name, {absent})[0];
  }

  JointKind read_kind(pugi::xml_node node) const {
    const std::string_view type = node.attribute("type").value();
    if (type == "revolute") return JointKind::revolute;
    if (type == "continuous") return JointKind::continuous;
    if (type == "prismatic") return JointKind::prismatic;
    // The motion's base pose stands for a floating or planar joint.
    if (type == "fixed" || type == "floating" || type == "planar") return JointKind::fixed;
    refuse(node, fmt::format("its type '{}' is unknown", type));
  }

  void read_limits(pugi::xml_node node, RobotJoint& joint) const {
    // Exporters write zeros where nobody filled in a limit.
    const double velocity = read_number(node, "limit", "velocity", 0);
    if (velocity > 0) joint.max_velocity = velocity;
    if (joint.kind == JointKind::continuous) return;
    const double lower = read_number(node, "limit", "lower", 0);
    const double upper = read_number(node, "limit", "upper", 0);
    if (lower > upper) refuse(node, "its lower limit is above its upper limit");
    if (lower == 0 && upper == 0) {
      warnings_.add(
          fmt::format("{}: joint '{}' has no position limits, or both at 0, so none is held",
                      path_.string(), joint.name));
      return;
    }
    joint.lower = lower;
    joint.upper = upper;
  }

  Quaternion read_rotation(pugi::xml_node node) const {
    const pugi::xml_node origin = node.child("origin");
    if (origin.attribute("quat_xyzw").empty()) {
      const auto [roll, pitch, yaw] = read_numbers<3>(node, "origin", "rpy", {});
      return so3_exp(Vector3{0, 0, yaw}) * so3_exp(Vector3{0, pitch, 0}) *
             so3_exp(Vector3{roll, 0, 0});
    }
    if (!origin.attribute("rpy").empty()) refuse(node, "its origin has both rpy and quat_xyzw");
    const auto [x, y, z, w] = read_numbers<4>(node, "origin", "quat_xyzw", {});
    const Quaternion rotation{x, y, z, w};
    if (!std::isnormal(dot(rotation, rotation))) refuse(node, "its quat_xyzw is zero");
    return normalized(rotation);
  }

  /// Makes a joint that mimics a mimic follow the joint that leads them both.
  void shorten_mimic_chains(std::vector<RobotJoint>& joints) const {
    // Each round halves every chain, so what is left after these is a loop.
    for (std::size_t reach = 1; reach < joints.size(); reach *= 2) {
      for (RobotJoint& joint : joints) {
        if (!joint.mimic) continue;
        const Mimic own = *joint.mimic;
        if (const std::optional<Mimic> next = joints[own.leader].mimic) {
          joint.mimic = {next->leader, own.multiplier * next->multiplier,
                         own.multiplier * next->offset + own.offset};
        }
      }
    }
    for (const RobotJoint& joint : joints) {
      if (!joint.mimic || !joints[joint.mimic->leader].mimic) continue;
      throw Error(fmt::format("{}: joint '{}': the joints that it mimics form a loop",
                              path_.string(), joint.name));
    }
  }

  RobotJoint read_joint(pugi::xml_node node) const {
    RobotJoint joint{node.attribute("name").value(), link_of(node, "child"), read_kind(node)};
    if (const auto parent = by_link_.find(link_of(node, "parent")); parent != by_link_.end()) {
      joint.parent = parent->second;
    }
    const auto [x, y, z] = read_numbers<3>(node, "origin", "xyz", {});
    joint.origin = {{x, y, z}, read_rotation(node)};
    if (!joint.moves()) return joint;

    const auto axis = read_numbers<3>(node, "axis", "xyz", {1, 0, 0});
    joint.axis = {axis[0], axis[1], axis[2]};
    if (norm(joint.axis) == 0) refuse(node, "its axis is zero");
    joint.axis = 1 / norm(joint.axis) * joint.axis;
    read_limits(node, joint);
    if (const pugi::xml_node mimic = node.child("mimic"); !mimic.empty()) {
      const auto leader = by_name_.find(mimic.attribute("joint").value());
      if (leader == by_name_.end()) refuse(node, "it mimics a joint that does not exist");
      joint.mimic = {leader->second, read_number(node, "mimic", "multiplier", 1),
                     read_number(node, "mimic", "offset", 0)};
    }
    return joint;
  }

  const std::filesystem::path& path_;
  XmlFile file_;
  Warnings& warnings_;
  std::map<std::string, std::size_t> by_name_;
  std::map<std::string, std::size_t> by_link_;  ///< The joint that moves each link.
};

}  // namespace

Robot read_urdf(const std::filesystem::path& path, Warnings& warnings) {
  return UrdfReader(path, warnings).read();
}

}  // namespace trajudge::io
