#include <fmt/format.h>

#include "trajudge/base/text.hpp"
#include "trajudge/critics/costmap.hpp"

namespace trajudge::critics {
namespace {

constexpr std::size_t max_vertices = 256;
constexpr double max_length = 1000;  // m

void read_length(ParameterReader& reader, const std::string& key, double& length) {
  reader.read(key, length);
  reader.require(length >= 0 && length <= max_length, key, "must be from 0 to 1000 m");
}

Footprint read_footprint(ParameterReader& reader, Warnings& warnings) {
  double radius = 0.1;
  double padding = 0.01;
  read_length(reader, "robot_radius", radius);
  read_length(reader, "footprint_padding", padding);

  std::string text;
  const ParameterTree::Entry* entry = reader.given().find("footprint");
  if (entry && !std::holds_alternative<std::string>(entry->value)) {
    text = to_string(entry->value);
    reader.ignore("footprint");
  } else {
    reader.read("footprint", text);
  }
  if (std::optional<Footprint> polygon = Footprint::parse(text, padding)) {
    reader.require(
        polygon->vertices().size() <= max_vertices && polygon->circumradius() <= max_length,
        "footprint", "must have at most 256 points, within 1000 m");
    return *std::move(polygon);
  }
  if (!trimmed(text).empty() && trimmed(text) != "[]") {
    warnings.add(fmt::format(
        "{}: the footprint is not a list of three or more [x, y], so robot_radius {} is used, as "
        "in Nav2",
        entry->origin, radius));
  }
  return Footprint::circle(radius, padding);
}

}  // namespace

void CostmapOptions::read(ParameterReader& reader, Warnings& warnings) {
  footprint = read_footprint(reader, warnings);
  if (double side = 0; reader.read_if_given("resolution", side)) {
    reader.require(side >= 1e-3 && side <= max_length, "resolution", "must be from 0.001 to 1000");
    resolution = side;
  }
  reader.read("rolling_window", rolling_window);
  read_length(reader, "width", width);
  read_length(reader, "height", height);
  reader.require(width > 0, "width", "must be positive");
  reader.require(height > 0, "height", "must be positive");

  reader.read("track_unknown_space", track_unknown_space);
  reader.read("trinary_costmap", trinary_costmap);
  reader.read("lethal_cost_threshold", lethal_cost_threshold);
  reader.require(lethal_cost_threshold > 0, "lethal_cost_threshold", "must be positive");
  reader.read("inscribed_obstacle_cost_value", inscribed_obstacle_cost_value);

  read_length(reader, "inflation_radius", inflation_radius);
  reader.read("cost_scaling_factor", cost_scaling_factor);
  reader.require(cost_scaling_factor >= 0, "cost_scaling_factor", "must not be negative");
  reader.read("inflate_unknown", inflate_unknown);
  reader.read("inflate_around_unknown", inflate_around_unknown);
}

}  // namespace trajudge::critics
