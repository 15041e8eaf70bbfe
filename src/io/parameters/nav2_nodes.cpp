#include "io/parameters/nav2_nodes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "trajudge/base/error.hpp"

namespace trajudge::io {
namespace {

constexpr const char* dwb_plugin = "DWBLocalPlanner";

std::string text_of(const ParameterTree& tree, const std::string& key, std::string fallback = "") {
  return value_of(tree, key, std::move(fallback));
}

/// The first name in each key that lists critics.
std::vector<std::string> owners_of_critics(const ParameterTree& tree) {
  std::vector<std::string> names;
  for (const auto& [key, entry] : tree.entries()) {
    if (key.ends_with(".critics")) names.push_back(key.substr(0, key.find('.')));
  }
  return names;
}

Controller describe_controller(const ParameterTree& server, const std::string& name) {
  const std::string block = name + '.';
  const bool is_default = name == "FollowPath" && server.find(block + "critics") != nullptr;
  const std::string plugin = text_of(server, block + "plugin", is_default ? dwb_plugin : "");
  if (!plugin.ends_with("RotationShimController")) return {name, plugin, block};
  const std::string nested = block + "primary_controller.";
  if (server.find(nested + "plugin") != nullptr)
    return {name, text_of(server, nested + "plugin"), nested, true};
  return {name, text_of(server, block + "primary_controller", plugin), block, true};
}

}  // namespace

std::string names_of(const std::vector<std::filesystem::path>& files) {
  std::string names;
  for (const std::filesystem::path& file : files)
    names += (names.empty() ? "" : ", ") + file.string();
  return names;
}

std::string find_node(const std::vector<NodeParameters>& nodes, const std::string& name,
                      std::string fallback, const std::string& files) {
  std::set<std::string> exact;
  for (const NodeParameters& node : nodes) {
    if (!node.node.ends_with('/' + name)) continue;
    fallback = node.node;
    if (node.node.find('*') == std::string::npos) exact.insert(node.node);
  }
  if (exact.size() > 1) {
    throw Error(fmt::format("{}: both {} and {} are there; give the parameters of one robot", files,
                            *exact.begin(), *exact.rbegin()));
  }
  return exact.empty() ? fallback : *exact.begin();
}

ParameterTree controller_server(const std::vector<NodeParameters>& nodes,
                                const std::string& files) {
  const auto renamed = std::ranges::find_if(nodes, [](const NodeParameters& node) {
    return node.parameters.find("critics") != nullptr ||
           !owners_of_critics(node.parameters).empty();
  });
  const std::string fallback = renamed == nodes.end() ? "/controller_server" : renamed->node;
  return parameters_of_node(nodes, find_node(nodes, "controller_server", fallback, files));
}

std::vector<Controller> list_controllers(const ParameterTree& server) {
  // A file may hold DWB's keys alone.
  if (server.find("critics")) return {{.plugin = dwb_plugin}};
  std::vector<std::string> names = owners_of_critics(server);
  std::erase(names, "FollowPath");
  names.insert(names.begin(), "FollowPath");
  std::vector<Controller> controllers;
  for (const std::string& name : value_of(server, "controller_plugins", names))
    controllers.push_back(describe_controller(server, name));
  return controllers;
}

}  // namespace trajudge::io
