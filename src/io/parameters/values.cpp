#include "io/parameters/values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>

#include "io/numbers.hpp"
#include "trajudge/base/text.hpp"

namespace trajudge::io {
namespace {

using Kind = YamlNode::Kind;

std::optional<bool> as_boolean(const YamlNode& node) {
  using Words = std::array<std::string_view, 4>;
  if (node.quoted) return std::nullopt;
  const std::string word = lower_case(node.text);
  if (std::ranges::count(Words{"true", "yes", "on", "y"}, word) > 0) return true;
  if (std::ranges::count(Words{"false", "no", "off", "n"}, word) > 0) return false;
  return std::nullopt;
}

/// ROS reads integers as C does: 0x10 is 16 and 010 is 8.
std::optional<double> as_integer(const YamlNode& node) {
  if (node.quoted || node.text.empty()) return std::nullopt;
  char* end = nullptr;
  errno = 0;
  const auto integer = std::strtoll(node.text.c_str(), &end, 0);
  if (errno != 0 || *end != '\0') return std::nullopt;
  return static_cast<double>(integer);
}

std::optional<double> as_number(const YamlNode& node) {
  if (node.quoted) return std::nullopt;
  if (const std::optional<double> integer = as_integer(node)) return integer;
  std::string text = lower_case(node.text);
  if (text.ends_with(".inf") || text.ends_with(".nan")) text.erase(text.size() - 4, 1);
  return parse_number<double>(text);
}

std::string flow_text(const YamlNode& node) {
  if (node.kind != Kind::list && node.kind != Kind::map) return node.text;
  std::vector<std::string> items;
  items.reserve(node.children.size());
  for (const YamlNode& child : node.children) {
    items.push_back((node.kind == Kind::map ? child.key + ": " : "") + flow_text(child));
  }
  return node.kind == Kind::map ? fmt::format("{{{}}}", fmt::join(items, ", "))
                                : fmt::format("[{}]", fmt::join(items, ", "));
}

ParameterValue list_value(const YamlNode& list) {
  std::vector<double> numbers;
  std::vector<std::string> texts;
  for (const YamlNode& item : list.children) {
    // ROS 2 has no nested lists: what needs one, such as a footprint, takes it as text.
    if (item.kind == Kind::list || item.kind == Kind::map) return flow_text(list);
    if (const std::optional<double> number = as_number(item)) numbers.push_back(*number);
    texts.push_back(item.text);
  }
  if (numbers.size() == texts.size()) return numbers;
  return texts;
}

ParameterValue scalar_value(const YamlNode& scalar) {
  if (const std::optional<bool> boolean = as_boolean(scalar)) return *boolean;
  if (const std::optional<double> number = as_number(scalar)) return *number;
  return scalar.text;
}

}  // namespace

void set_parameter(ParameterTree& tree, const std::string& key, const YamlNode& value,
                   const std::string& origin) {
  const auto is_integer = [](const YamlNode& node) { return as_integer(node).has_value(); };
  const bool list = value.kind == Kind::list;
  tree.set(key, list ? list_value(value) : scalar_value(value), origin);
  if (list ? std::ranges::all_of(value.children, is_integer) : is_integer(value)) {
    tree.mark_integer(key);
  }
}

}  // namespace trajudge::io
