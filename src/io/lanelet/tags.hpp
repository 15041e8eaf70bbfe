#pragma once

#include <optional>
#include <pugixml.hpp>
#include <string_view>

#include "trajudge/base/text.hpp"

// The tags of OSM elements, and what Lanelet2 means by them.
namespace trajudge::io {

inline std::string_view attribute(pugi::xml_node element, const char* name) {
  return trimmed(element.attribute(name).value());
}

/// Empty if the element has no such tag.
inline std::string_view tag(pugi::xml_node element, const char* key) {
  return attribute(element.find_child_by_attribute("tag", "k", key), "v");
}

/// In m/s, from km/h, a number with its unit, or the code of a sign that Lanelet2 knows.
std::optional<double> parse_speed(std::string_view text);

/// Whether a lanelet's `participant` tags admit any motor vehicle. Empty if it has none.
std::optional<bool> vehicles_allowed(pugi::xml_node lanelet);

}  // namespace trajudge::io
