#include <fmt/format.h>

#include <cmath>

#include "io/numbers.hpp"
#include "io/yaml.hpp"
#include "trajudge/base/error.hpp"
#include "trajudge/base/text.hpp"

namespace trajudge::io {
namespace {

[[noreturn]] void refuse_type(const YamlNode& node, std::string_view wanted) {
  node.refuse(fmt::format("{} must be {}{}", node.key.empty() ? "the value" : node.key, wanted,
                          node.text.empty() ? "" : fmt::format(", not '{:.60}'", node.text)));
}

}  // namespace

std::string YamlNode::place() const { return fmt::format("{}:{}", *source, line); }

const YamlNode* YamlNode::find(std::string_view name) const {
  if (kind != Kind::map) return nullptr;
  const std::string wanted = lower_case(name);
  for (std::size_t i = children.size(); i-- > 0;) {
    if (lower_case(children[i].key) == wanted) return &children[i];
  }
  return nullptr;
}

const YamlNode& YamlNode::at(std::string_view name) const {
  const YamlNode* child = find(name);
  if (child == nullptr) {
    refuse(fmt::format("the key {} is missing{}{}", name, key.empty() ? "" : " from ", key));
  }
  return *child;
}

const std::vector<YamlNode>& YamlNode::as_list() const {
  if (kind != Kind::list) refuse_type(*this, "a list");
  return children;
}

const std::string& YamlNode::as_text() const {
  if (kind != Kind::scalar) refuse_type(*this, "text");
  return text;
}

double YamlNode::as_number() const {
  const std::optional<double> number = parse_number<double>(text);
  if (!number || !std::isfinite(*number)) refuse_type(*this, "a number");
  return *number;
}

std::int64_t YamlNode::as_integer() const {
  const std::optional<std::int64_t> number = parse_number<std::int64_t>(text);
  if (!number) refuse_type(*this, "a whole number");
  return *number;
}

void YamlNode::refuse(std::string_view problem) const {
  throw Error(fmt::format("{}: {}", place(), problem));
}

}  // namespace trajudge::io
