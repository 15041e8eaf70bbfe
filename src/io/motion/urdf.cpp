// On pugixml rather than urdfdom, which sorts joints by name, prints its errors and slows start-up.
#include "trajudge/io/urdf.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <pugixml.hpp>

#include "io/numbers.hpp"
#include "trajudge/base/error.hpp"
#include "trajudge/base/text.hpp"
#include "trajudge/io/input_file.hpp"

namespace trajudge::io {
namespace {

class UrdfReader {
 public:
  UrdfReader(const std::filesystem::path& path, Warnings& warnings)
      : path_(path), text_(read_text_file(path, 64 * mebibyte)), warnings_(warnings) {}

  Robot read() {
    pugi::xml_document document;
    const auto parsed =
        document.load_buffer(text_.data(), text_.size(), pugi::parse_default, pugi::encoding_utf8);
    if (!parsed) {
      throw Error(fmt::format("{}: not valid XML: {}", place(parsed.offset),
                              lower_case(parsed.description())));
    }
    const pugi::xml_node robot = document.child("robot");
    if (robot.empty()) throw Error(path_.string() + ": has no <robot> element; give a URDF");
    for (const pugi::xml_node node : robot.children()) {
      if (std::string_view(node.name()).starts_with("xacro:")) {
        throw Error(place(node.offset_debug()) +
                    ": this is a xacro file; expand it with xacro first");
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
    try {
      return Robot(std::move(joints));
    } catch (const Error& error) {
      throw Error(fmt::format("{}: {}", path_.string(), error.what()));
    }
  }

 private:
  std::string place(std::ptrdiff_t offset) const {
    const auto before = std::string_view(text_).substr(0, static_cast<std::size_t>(offset));
    return fmt::format("{}:{}", path_.string(), std::ranges::count(before, '\n') + 1);
  }

  std::string about(pugi::xml_node joint, std::string_view remark) const {
    return fmt::format("{}: joint '{}': {}", place(joint.offset_debug()),
                       joint.attribute("name").value(), remark);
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
    bool valid = true;
    for (double& number : numbers) {
      const auto word = rest.substr(0, rest.find(' '));
      number = parse_number<double>(word).value_or(std::nan(""));
      valid = valid && !std::isnan(number);
      rest = trimmed(rest.substr(word.size()));
    }
    if (!valid || !rest.empty()) {
      refuse(joint, fmt::format("{} {}=\"{}\" is not {}", element, name, attribute.value(),
                                count == 1 ? "a number" : "three numbers"));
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

  RobotJoint read_joint(pugi::xml_node node) const {
    RobotJoint joint{node.attribute("name").value(), link_of(node, "child"), read_kind(node)};
    if (const auto parent = by_link_.find(link_of(node, "parent")); parent != by_link_.end()) {
      joint.parent = parent->second;
    }
    const auto [x, y, z] = read_numbers<3>(node, "origin", "xyz", {});
    const auto [roll, pitch, yaw] = read_numbers<3>(node, "origin", "rpy", {});
    joint.origin = {
        {x, y, z},
        so3_exp(Vector3{0, 0, yaw}) * so3_exp(Vector3{0, pitch, 0}) * so3_exp(Vector3{roll, 0, 0})};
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
  std::string text_;
  Warnings& warnings_;
  std::map<std::string, std::size_t> by_name_;
  std::map<std::string, std::size_t> by_link_;  ///< The joint that moves each link.
};

}  // namespace

Robot read_urdf(const std::filesystem::path& path, Warnings& warnings) {
  return UrdfReader(path, warnings).read();
}

}  // namespace trajudge::io
