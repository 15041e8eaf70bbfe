#include <fmt/format.h>

#include <algorithm>

#include "trajudge/io/oscillation_parameters.hpp"
#include "trajudge/io/ros_parameters.hpp"

namespace trajudge::io {
namespace {

/// The blocks of the oscillation critics, such as "FollowPath.Oscillation.". That of the first
/// controller in controller_plugins comes first.
std::vector<std::string> critic_blocks(const ParameterTree& tree) {
  constexpr std::string_view list_key = "critics";
  ParameterReader reader(tree);
  std::vector<std::string> blocks;
  for (const auto& [key, entry] : tree.entries()) {
    if (key != list_key && !key.ends_with(".critics")) continue;
    std::vector<std::string> names;
    reader.read(key, names);
    for (const std::string& name : names) {
      const std::string block = key.substr(0, key.size() - list_key.size()) + name + '.';
      std::string type = name;
      reader.read(block + "class", type);
      if (type.find("Oscillation") != std::string::npos) blocks.push_back(block);
    }
  }
  std::vector<std::string> controllers{"FollowPath"};
  reader.read("controller_plugins", controllers);
  const auto first = std::ranges::find_if(blocks, [&](const std::string& block) {
    return !controllers.empty() && block.starts_with(controllers.front() + '.');
  });
  if (first != blocks.end()) std::iter_swap(blocks.begin(), first);
  return blocks;
}

bool is_critic_key(std::string_view key) {
  return key.starts_with("oscillation_reset") || key.starts_with("x_only");
}

ParameterTree own_keys(const ParameterTree& tree, Warnings& warnings) {
  const std::vector<std::string> blocks = critic_blocks(tree);
  if (blocks.size() > 1) {
    warnings.add(fmt::format("of several oscillation critics, {}* is used", blocks.front()));
  }
  const std::string block = blocks.empty() ? "Oscillation." : blocks.front();
  ParameterTree own;
  for (const auto& [key, entry] : tree.entries()) {
    if (key.starts_with(block)) own.set(key.substr(block.size()), entry.value, entry.origin);
    if (key.starts_with("episodes.") || is_critic_key(key)) own.set(key, entry.value, entry.origin);
  }
  if (blocks.empty() && own.entries().empty() && !tree.entries().empty()) {
    warnings.add("the parameter files list no oscillation critic, so its defaults are used");
  }
  return own;
}

}  // namespace

OscillationParameters read_oscillation_parameters(const std::vector<std::filesystem::path>& files,
                                                  const std::vector<std::string>& overrides,
                                                  Warnings& warnings) {
  ParameterTree all;
  for (const NodeParameters& node : read_parameter_files(files, warnings))
    all.merge(node.parameters);
  ParameterTree own = own_keys(all, warnings);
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
