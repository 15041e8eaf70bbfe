#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "trajudge/io/json_writer.hpp"
#include "trajudge/io/ros_parameters.hpp"

namespace trajudge::io {
namespace {

/// A JSON string is a YAML string too.
std::string quoted_text(std::string_view text) {
  return std::string(JsonWriter().value(text).text());
}

struct YamlFormatter {
  bool integer = false;

  std::string operator()(bool value) const { return value ? "true" : "false"; }
  std::string operator()(const std::string& text) const { return quoted_text(text); }

  std::string operator()(double number) const {
    if (std::isnan(number)) return ".nan";
    if (std::isinf(number)) return number > 0 ? ".inf" : "-.inf";
    if (integer) return fmt::format("{:.0f}", number);
    // Without a point, ROS takes 20 for an integer and PyYAML takes 1e-07 for text.
    std::string text = fmt::format("{}", number);
    if (text.find('.') == std::string::npos)
      text.insert(std::min(text.find('e'), text.size()), ".0");
    return text;
  }

  template <class Item>
  std::string operator()(const std::vector<Item>& list) const {
    std::vector<std::string> items(list.size());
    std::ranges::transform(list, items.begin(), *this);
    return fmt::format("[{}]", fmt::join(items, ", "));
  }
};

std::string format_name(std::string_view name) {
  constexpr std::string_view plain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.";
  const bool is_plain = !name.empty() && name.find_first_not_of(plain) == std::string_view::npos;
  return is_plain ? std::string(name) : quoted_text(name);
}

/// The levels of `key`. A name that has a value of its own cannot be a level too, and stays dotted.
std::vector<std::string_view> levels_of(std::string_view key, const ParameterTree& parameters) {
  std::vector<std::string_view> levels;
  std::size_t start = 0;
  for (std::size_t dot = key.find('.'); dot < key.size(); dot = key.find('.', dot + 1)) {
    if (parameters.find(key.substr(0, dot))) continue;
    levels.push_back(key.substr(start, dot - start));
    start = dot + 1;
  }
  levels.push_back(key.substr(start));
  return levels;
}

}  // namespace

std::string format_parameter_file(const ParameterTree& parameters) {
  std::string notes;
  std::string body;
  std::vector<std::string_view> last_levels;
  for (const auto& [key, entry] : parameters.entries()) {
    const std::string value = std::visit(YamlFormatter{entry.integer}, entry.value);
    if (value == "[]") {
      notes += fmt::format("# {} is an empty list, which ROS cannot load.\n", format_name(key));
      continue;
    }
    const std::vector<std::string_view> levels = levels_of(key, parameters);
    for (auto level = std::ranges::mismatch(levels, last_levels).in1; level != levels.end();
         ++level) {
      body += fmt::format("\n{:{}}{}:", "", 4 + 2 * (level - levels.begin()), format_name(*level));
    }
    body += " " + value;
    last_levels = levels;
  }
  return fmt::format("{}/**:\n  ros__parameters:{}\n", notes, body.empty() ? " {}" : body);
}

}  // namespace trajudge::io
