// Where the nodes and controllers are in Nav2's parameter files. `files` names those in errors.
#pragma once

#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "trajudge/io/ros_parameters.hpp"

namespace trajudge::io {

template <class T>
T value_of(const ParameterTree& tree, const std::string& key, T fallback) {
  ParameterTree only;
  if (const ParameterTree::Entry* entry = tree.find(key))
    only.set(key, entry->value, entry->origin);
  ParameterReader(std::move(only)).read(key, fallback);
  return fallback;
}

std::string names_of(const std::vector<std::filesystem::path>& files);

/// The full name of the node that is called `name` in any namespace. Throws Error if there are two.
std::string find_node(const std::vector<NodeParameters>& nodes, const std::string& name,
                      std::string fallback, const std::string& files);

/// The parameters of the node `controller_server`, or else of one that has critics.
ParameterTree controller_server(const std::vector<NodeParameters>& nodes, const std::string& files);

struct Controller {
  std::string name;
  std::string plugin;  ///< Behind a rotation shim, that of the primary controller.
  std::string block;   ///< The prefix of its keys.
  bool behind_shim = false;
};

/// Those of `controller_plugins`. Without that key, FollowPath and then all others with critics.
std::vector<Controller> list_controllers(const ParameterTree& server);

}  // namespace trajudge::io
