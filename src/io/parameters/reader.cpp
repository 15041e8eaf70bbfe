#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "io/parameters/values.hpp"
#include "io/yaml.hpp"
#include "trajudge/base/error.hpp"
#include "trajudge/base/text.hpp"
#include "trajudge/io/ros_parameters.hpp"

namespace trajudge::io {
namespace {

using Kind = YamlNode::Kind;

/// Every key repeats the names above it, so without this a small file could fill the memory.
constexpr std::size_t max_name_bytes = 1024;

std::string joined(std::string_view prefix, char separator, const YamlNode& entry) {
  if (prefix.size() + entry.key.size() >= max_name_bytes) {
    entry.refuse(fmt::format("the name is longer than {} bytes", max_name_bytes));
  }
  return fmt::format("{}{}{}", prefix, separator, entry.key);
}

/// Also takes the common slips, such as a single underscore.
bool is_parameters_level(const YamlNode& node) {
  std::string letters = lower_case(node.key);
  std::erase(letters, '_');
  return letters == "rosparameters";
}

bool holds_parameters_level(const YamlNode& node) {
  return is_parameters_level(node) ||
         (node.kind == Kind::map && std::ranges::any_of(node.children, holds_parameters_level));
}

/// Adds the leaves of `map` under dotted keys that start with `prefix`.
void add_parameters(const YamlNode& map, const std::string& prefix, ParameterTree& tree,
                    Warnings& warnings) {
  for (const YamlNode& entry : map.children) {
    const std::string key = prefix.empty() ? entry.key : joined(prefix, '.', entry);
    if (entry.kind == Kind::map) {
      add_parameters(entry, key, tree, warnings);
    } else if (entry.kind == Kind::empty) {
      warnings.add(fmt::format("{}: parameter {} has no value and is ignored", entry.place(), key));
    } else {
      const ParameterTree::Entry* found = tree.find(key);
      const std::optional earlier = found ? std::optional(*found) : std::nullopt;
      set_parameter(tree, key, entry, entry.place());
      if (earlier && earlier->value != tree.find(key)->value) {
        warnings.add(fmt::format("{}: parameter {} is also set at {}; the later value counts",
                                 entry.place(), key, earlier->origin));
      }
    }
  }
}

void add_node(const YamlNode& block, const std::string& name, std::vector<NodeParameters>& nodes,
              Warnings& warnings) {
  if (block.kind == Kind::empty) return;
  if (block.kind != Kind::map) block.refuse("expected parameters as `key: value` lines");
  nodes.push_back({name.empty() ? "/**" : name, {}});
  add_parameters(block, "", nodes.back().parameters, warnings);
}

/// Walks the namespaces below `map`, whose own full name is `name`.
void add_nodes(const YamlNode& map, const std::string& name, std::vector<NodeParameters>& nodes,
               Warnings& warnings) {
  for (const YamlNode& entry : map.children) {
    if (is_parameters_level(entry)) {
      add_node(entry, name, nodes, warnings);
    } else if (entry.kind == Kind::map) {
      std::string full = joined(name, '/', entry);
      const auto both_slashes = [](char a, char b) { return a == '/' && b == '/'; };
      full.erase(std::ranges::unique(full, both_slashes).begin(), full.end());
      if (full.ends_with('/')) full.pop_back();
      add_nodes(entry, full, nodes, warnings);
    } else if (entry.kind != Kind::empty) {
      entry.refuse(
          fmt::format("{} is outside any ros__parameters; indent it under one", entry.key));
    }
  }
}

/// The two sides of "key=value" or "key:=value".
std::pair<std::string_view, std::string_view> split_at_equals(std::string_view item) {
  const std::size_t equals = item.find('=');
  std::string_view key = item.substr(0, equals);
  if (key.ends_with(':')) key.remove_suffix(1);
  return {trimmed(key), equals == std::string_view::npos ? "" : item.substr(equals + 1)};
}

}  // namespace

std::vector<NodeParameters> read_parameter_files(const std::vector<std::filesystem::path>& files,
                                                 Warnings& warnings) {
  std::vector<NodeParameters> nodes;
  for (const std::filesystem::path& file : files) {
    const std::size_t earlier_nodes = nodes.size();
    for (const YamlNode& document : read_yaml_documents(file)) {
      const auto names_node = [](const YamlNode& entry) { return entry.key.starts_with('/'); };
      if (holds_parameters_level(document) || std::ranges::any_of(document.children, names_node)) {
        add_nodes(document, "", nodes, warnings);
      } else {
        add_node(document, "", nodes, warnings);
      }
    }
    if (nodes.size() == earlier_nodes) {
      warnings.add(fmt::format("{}: holds no parameters", file.string()));
    }
  }
  return nodes;
}

ParameterTree parse_parameter_overrides(const std::vector<std::string>& overrides) {
  ParameterTree tree;
  for (const std::string_view item : overrides) {
    const std::string origin = fmt::format("--set {}", item);
    const auto [key, text] = split_at_equals(item);
    const std::vector<YamlNode> values = parse_yaml(text, origin);
    if (key.empty() || values.size() != 1 || values.front().kind == Kind::map) {
      throw Error(origin + ": expected KEY=VALUE, such as safety.scale=10 or 'key=[1, 2]'");
    }
    set_parameter(tree, std::string(key), values.front(), origin);
  }
  return tree;
}

std::vector<ParameterTree> parse_parameter_sweep(std::string_view sweep) {
  const std::string origin = fmt::format("--sweep {}", sweep);
  const auto [key, text] = split_at_equals(sweep);
  const std::vector<YamlNode> lists = parse_yaml(fmt::format("[{}]", text), origin);
  if (key.empty() || lists.size() != 1 || lists.front().children.empty()) {
    throw Error(origin + ": expected KEY=A,B,C, such as sim_time=1,1.7,3");
  }
  std::vector<ParameterTree> trees;
  for (const YamlNode& value : lists.front().children) {
    set_parameter(trees.emplace_back(), std::string(key), value, origin);
  }
  return trees;
}

}  // namespace trajudge::io
