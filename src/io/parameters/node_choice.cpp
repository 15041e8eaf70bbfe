// Which of the nodes in parameter files a job takes its values from.

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "trajudge/base/error.hpp"
#include "trajudge/io/ros_parameters.hpp"

namespace trajudge::io {
namespace {

constexpr std::string_view every_node = "/**";

std::vector<std::string_view> name_parts(std::string_view name) {
  std::vector<std::string_view> parts;
  while (!name.empty()) {
    const std::size_t length = std::min(name.find('/'), name.size());
    if (length > 0) parts.push_back(name.substr(0, length));
    name.remove_prefix(std::min(length + 1, name.size()));
  }
  return parts;
}

bool matches(std::string_view pattern, std::string_view name) {
  const std::vector<std::string_view> parts = name_parts(name);
  // matched[i]: whether the pattern so far can stand for the first i parts of the name.
  std::vector<bool> matched(parts.size() + 1, false);
  matched[0] = true;
  for (const std::string_view wanted : name_parts(pattern)) {
    if (wanted == "**") {
      std::fill(std::ranges::find(matched, true), matched.end(), true);
      continue;
    }
    for (std::size_t i = parts.size(); i > 0; --i) {
      matched[i] = matched[i - 1] && (wanted == "*" || wanted == parts[i - 1]);
    }
    matched[0] = false;
  }
  return matched.back();
}

/// How strongly a node looks like the ranker's: its keys say more than its name.
int ranker_likeness(const NodeParameters& node) {
  const bool has_keys = std::ranges::any_of(node.parameters.entries(), [](const auto& entry) {
    const std::string& key = entry.first;
    return key.starts_with("safety.") || key.starts_with("source.") ||
           key.starts_with("evaluation.");
  });
  const bool has_name = node.node.find("trajectory_ranker") != std::string::npos ||
                        node.node.find("trajectory_selector") != std::string::npos;
  return (has_keys ? 2 : 0) + (has_name ? 1 : 0);
}

std::string listed(const std::set<std::string>& names) {
  constexpr std::size_t most = 5;
  const auto end =
      std::next(names.begin(), static_cast<std::ptrdiff_t>(std::min(names.size(), most)));
  return fmt::format("{}{}", fmt::join(names.begin(), end, ", "),
                     end == names.end() ? "" : fmt::format(" and {} more", names.size() - most));
}

/// The name by which the ranker goes in one file.
std::string ranker_node(const std::vector<NodeParameters>& nodes, const std::string& file) {
  std::set<std::string> likeliest;
  int greatest = 0;
  for (const NodeParameters& node : nodes) {
    const int likeness = ranker_likeness(node);
    if (node.node == every_node || likeness < greatest) continue;
    if (likeness > greatest) likeliest.clear();
    greatest = likeness;
    likeliest.insert(node.node);
  }
  const bool has_common_part = std::ranges::count(nodes, every_node, &NodeParameters::node) > 0;
  if (likeliest.empty() || (greatest == 0 && has_common_part)) return std::string(every_node);

  // Wildcards that cover one name are that node's too.
  std::string name = *likeliest.begin();
  for (const std::string& other : likeliest) {
    if (matches(name, other)) name = other;
  }
  if (std::ranges::all_of(likeliest, [&](const auto& other) { return matches(other, name); })) {
    return name;
  }
  throw Error(fmt::format("{}: {} of the nodes {} has ranker parameters; give a file with one node",
                          file, greatest < 2 ? "none" : "each", listed(likeliest)));
}

}  // namespace

ParameterTree parameters_of_node(const std::vector<NodeParameters>& nodes, std::string_view name) {
  ParameterTree tree;
  for (const NodeParameters& node : nodes) {
    if (matches(node.node, name)) tree.merge(node.parameters);
  }
  return tree;
}

ParameterTree read_parameters(const std::vector<std::filesystem::path>& files,
                              const std::vector<std::string>& overrides, Warnings& warnings) {
  ParameterTree tree;
  for (const std::filesystem::path& file : files) {
    const std::vector<NodeParameters> nodes = read_parameter_files({file}, warnings);
    const std::string name = ranker_node(nodes, file.string());
    tree.merge(parameters_of_node(nodes, name));
    std::set<std::string> others;
    for (const NodeParameters& node : nodes) {
      if (!matches(node.node, name)) others.insert(node.node);
    }
    if (!others.empty()) {
      warnings.add(fmt::format("{}: the parameters of {} are used, and those of {} are not",
                               file.string(), name, listed(others)));
    }
  }
  tree.merge(parse_parameter_overrides(overrides));
  return tree;
}

}  // namespace trajudge::io
