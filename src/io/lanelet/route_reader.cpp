#include <fmt/format.h>

#include "io/yaml.hpp"
#include "trajudge/base/error.hpp"
#include "trajudge/io/route.hpp"

namespace trajudge::io {
namespace {

std::optional<Point2> read_position(const YamlNode* pose) {
  if (pose == nullptr) return std::nullopt;
  const YamlNode& position = pose->at("position");
  return Point2{position.at("x").as_number(), position.at("y").as_number()};
}

RoutePrimitive read_primitive(const YamlNode& node) {
  const YamlNode* type = node.find("primitive_type");
  return {node.at("id").as_integer(), type ? type->text : ""};
}

RouteSegment read_segment(const YamlNode& node) {
  if (node.text == "...") {
    node.refuse("the route is shortened here; record it with `ros2 topic echo --full-length`");
  }
  RouteSegment segment{read_primitive(node.at("preferred_primitive")), {}};
  if (const YamlNode* primitives = node.find("primitives")) {
    for (const YamlNode& primitive : primitives->as_list()) {
      segment.primitives.push_back(read_primitive(primitive));
    }
  }
  return segment;
}

/// Collects the maps that have `segments`, at any depth.
void find_routes(const YamlNode& node, std::vector<const YamlNode*>& routes) {
  if (node.find("segments")) {
    routes.push_back(&node);
    return;
  }
  for (const YamlNode& child : node.children) find_routes(child, routes);
}

}  // namespace

Route read_route(const std::filesystem::path& path) {
  const std::vector<YamlNode> documents = read_yaml_documents(path);
  std::vector<const YamlNode*> messages;
  for (const YamlNode& document : documents) find_routes(document, messages);

  Route chosen;
  for (const YamlNode* message : messages) {
    Route route{path.string(), read_position(message->find("start_pose")),
                read_position(message->find("goal_pose"))};
    for (const YamlNode& segment : message->at("segments").as_list()) {
      route.segments.push_back(read_segment(segment));
    }
    if (route.segments.empty()) continue;
    if (!chosen.segments.empty() && route.segments != chosen.segments) {
      message->refuse("a second, different route starts here; keep the one that was driven");
    }
    chosen = std::move(route);
  }
  if (chosen.segments.empty()) {
    throw Error(fmt::format(
        "{}: holds no route with `segments`; give a LaneletRoute message as YAML", path.string()));
  }
  return chosen;
}

}  // namespace trajudge::io
