#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "io/yaml.hpp"
#include "trajudge/base/text.hpp"
#include "trajudge/io/motion_file.hpp"

namespace trajudge::io {
namespace {

/// `absent` stands for null and for infinities.
double number_or(const YamlNode& node, double absent) {
  const std::string text = lower_case(node.text);
  const bool none = node.kind == YamlNode::Kind::empty || text == "null" || text.ends_with("inf") ||
                    text.ends_with("infinity");
  return none ? absent : node.as_number();
}

/// A list of `count` numbers, or one number for all.
std::vector<double> numbers_of(const YamlNode* node, std::size_t count, double absent) {
  std::vector<double> numbers(count, absent);
  if (node == nullptr) return numbers;
  const bool list = node->kind == YamlNode::Kind::list;
  if (list && node->children.size() != count) {
    node->refuse(fmt::format("'{}' has {} values, but the motion needs {}", node->key,
                             node->children.size(), count));
  }
  for (std::size_t i = 0; i < count; ++i)
    numbers[i] = number_or(list ? node->children[i] : *node, absent);
  return numbers;
}

void refuse_unknown_keys(const YamlNode& map, const std::vector<std::string>& known) {
  if (map.kind != YamlNode::Kind::map) map.refuse("expected keys with values");
  for (const YamlNode& child : map.children) {
    if (std::ranges::count(known, lower_case(child.key)) > 0) continue;
    child.refuse(fmt::format("the key '{}' is unknown; did you mean '{}'?", child.key,
                             nearest_name(child.key, known)));
  }
}

std::vector<smooth::Weights> weights_of(const YamlNode& node, std::size_t count) {
  refuse_unknown_keys(node, {"data", "order1", "order2", "order3"});
  const auto data = numbers_of(node.find("data"), count, 1);
  const auto first = numbers_of(node.find("order1"), count, 0);
  const auto second = numbers_of(node.find("order2"), count, 0);
  const auto third = numbers_of(node.find("order3"), count, 0);
  std::vector<smooth::Weights> weights(count);
  for (std::size_t i = 0; i < count; ++i) weights[i] = {data[i], {first[i], second[i], third[i]}};
  return weights;
}

void read_limits(const YamlNode& root, std::span<smooth::JointOptions> joints) {
  constexpr double none = smooth::Limits::none;
  const auto lower = numbers_of(root.find("lower"), joints.size(), -none);
  const auto upper = numbers_of(root.find("upper"), joints.size(), none);
  const auto velocity = numbers_of(root.find("max_velocity"), joints.size(), none);
  const auto acceleration = numbers_of(root.find("max_acceleration"), joints.size(), none);
  const auto jerk = numbers_of(root.find("max_jerk"), joints.size(), none);
  for (std::size_t j = 0; j < joints.size(); ++j) {
    joints[j].limits.tighten({lower[j], upper[j], {velocity[j], acceleration[j], jerk[j]}});
  }
}

void read_count(const YamlNode* node, std::size_t& count) {
  if (node == nullptr) return;
  if (node->as_integer() < 0) node->refuse(fmt::format("'{}' is below 0", node->key));
  count = std::max(count, static_cast<std::size_t>(node->as_integer()));
}

}  // namespace

void read_smoothing_problem(const std::filesystem::path& path, smooth::Options& options,
                            Warnings& warnings) {
  const YamlNode root = read_yaml(path);
  if (root.kind != YamlNode::Kind::map) root.refuse("expected keys with values");
  const std::vector<std::string> known{
      "joint_weights", "base_weights", "pin_start",    "pin_end",          "continuous",
      "lower",         "upper",        "max_velocity", "max_acceleration", "max_jerk"};
  std::vector<std::string> ignored;
  for (const YamlNode& child : root.children) {
    if (std::ranges::count(known, lower_case(child.key)) == 0) ignored.push_back(child.key);
  }
  if (!ignored.empty()) {
    warnings.add(fmt::format("{}: ignored the keys {}", path.string(), fmt::join(ignored, ", ")));
  }

  auto& joints = options.joints;
  if (const YamlNode* node = root.find("joint_weights")) {
    const auto weights = weights_of(*node, joints.size());
    for (std::size_t j = 0; j < joints.size(); ++j) joints[j].weights = weights[j];
  }
  if (const YamlNode* node = root.find("base_weights")) {
    std::ranges::copy(weights_of(*node, 6), options.base_weights.emplace().begin());
  }
  read_count(root.find("pin_start"), options.pin_start);
  read_count(root.find("pin_end"), options.pin_end);
  read_limits(root, joints);
  if (const YamlNode* node = root.find("continuous")) {
    for (const YamlNode& name : node->as_list()) {
      const auto joint = std::ranges::find(joints, name.as_text(), &smooth::JointOptions::name);
      if (joint == joints.end())
        name.refuse(fmt::format("the motion has no joint '{}'", name.text));
      joint->continuous = true;
    }
  }
}

}  // namespace trajudge::io
