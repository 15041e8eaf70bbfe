#include <fmt/format.h>

#include "io/parameters/nav2_nodes.hpp"
#include "trajudge/io/oscillation_parameters.hpp"
#include "trajudge/io/ros_parameters.hpp"

namespace trajudge::io {
namespace {

/// The blocks of the oscillation critics, such as "FollowPath.Oscillation.", in the order of the
/// controllers.
std::vector<std::string> critic_blocks(const ParameterTree& server) {
  std::vector<std::string> blocks;
  for (const Controller& controller : list_controllers(server)) {
    for (const std::string& name :
         value_of(server, controller.block + "critics", std::vector<std::string>{})) {
      const std::string block = controller.block + name + '.';
      if (value_of(server, block + "class", name).find("Oscillation") != std::string::npos)
        blocks.push_back(block);
    }
  }
  return blocks;
}

bool is_critic_key(std::string_view key) {
  return key.starts_with("oscillation_reset") || key.starts_with("x_only");
}

ParameterTree own_keys(const std::vector<std::filesystem::path>& files, Warnings& warnings) {
  const std::vector<NodeParameters> nodes = read_parameter_files(files, warnings);
  const ParameterTree server = controller_server(nodes, names_of(files));
  const std::vector<std::string> blocks = critic_blocks(server);
  if (blocks.size() > 1) {
    warnings.add(fmt::format("of several oscillation critics, {}* is used", blocks.front()));
  }
  const std::string block = blocks.empty() ? "Oscillation." : blocks.front();
  ParameterTree all;
  for (const NodeParameters& node : nodes) all.merge(node.parameters);
  ParameterTree own;
  for (const auto& [key, entry] : (blocks.empty() ? all : server).entries()) {
    if (key.starts_with(block)) own.set(key.substr(block.size()), entry.value, entry.origin);
  }
  for (const auto& [key, entry] : all.entries()) {
    if (key.starts_with("episodes.") || is_critic_key(key)) own.set(key, entry.value, entry.origin);
  }
  if (blocks.empty() && own.entries().empty() && !all.entries().empty()) {
    warnings.add("the parameter files list no oscillation critic, so its defaults are used");
  }
  return own;
}

}  // namespace

OscillationParameters read_oscillation_parameters(const std::vector<std::filesystem::path>& files,
                                                  const std::vector<std::string>& overrides,
                                                  Warnings& warnings) {
  ParameterTree own = own_keys(files, warnings);
  const ParameterTree given = parse_parameter_overrides(overrides);
  for (const auto& [key, entry] : given.entries()) {
    const std::string last = key.substr(key.rfind('.') + 1);
    own.set(is_critic_key(last) ? last : key, entry.value, entry.origin);
  }

  ParameterReader reader(own);
  OscillationParameters parameters;
  parameters.critic.read(reader, "");
  parameters.episodes.read(reader);
  double scale = 1;
  reader.read("scale", scale);
  if (scale == 0)
    warnings.add("the oscillation critic has a scale of 0, so on the robot it bans nothing");
  reader.ignore("class");
  reader.warn_of_unknown_keys(warnings);
  return parameters;
}

}  // namespace trajudge::io
