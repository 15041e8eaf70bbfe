#include "io/lanelet/tags.hpp"

#include <algorithm>
#include <string>

#include "io/numbers.hpp"

namespace trajudge::io {
namespace {

/// Turns the code of a German sign into its km/h, and leaves other text alone.
std::string_view speed_on_sign(std::string_view text) {
  if (text == "de274" || text == "de274_1") return "30";
  if (text == "de310") return "50";
  const bool has_number = text.starts_with("de274-") || text.starts_with("de274_1-");
  return has_number ? text.substr(text.find('-') + 1) : text;
}

}  // namespace

std::optional<double> parse_speed(std::string_view text) {
  text = speed_on_sign(text);
  const std::size_t digits = std::min(text.find_first_not_of("0123456789."), text.size());
  const std::optional<double> speed = parse_number<double>(text.substr(0, digits));
  const std::string unit = lower_case(trimmed(text.substr(digits)));
  if (!speed || unit == "m/s" || unit == "mps") return speed;
  if (unit.empty() || unit == "km/h" || unit == "kmh") return *speed / 3.6;
  if (unit == "mph" || unit == "m/h") return *speed * 0.44704;
  return std::nullopt;
}

std::optional<bool> vehicles_allowed(pugi::xml_node lanelet) {
  std::optional<bool> allowed;
  for (const pugi::xml_node entry : lanelet.children("tag")) {
    const std::string_view key = attribute(entry, "k");
    if (!key.starts_with("participant:")) continue;
    const std::string value = lower_case(attribute(entry, "v"));
    const bool admits = value == "yes" || value == "true" || value == "1";
    if (admits && key.starts_with("participant:vehicle")) return true;
    allowed = false;
  }
  return allowed;
}

}  // namespace trajudge::io
