#include "trajudge/critics/footprint.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <limits>
#include <numbers>
#include <string>

namespace trajudge::critics {
namespace {

double padded(double coordinate, double padding) {
  return coordinate == 0 ? 0 : coordinate + std::copysign(static_cast<float>(padding), coordinate);
}

bool take(std::string_view& text, char wanted) {
  if (!text.starts_with(wanted)) return false;
  text.remove_prefix(1);
  return true;
}

/// Nav2 reads the numbers of a footprint in single precision.
bool take(std::string_view& text, float& number) {
  take(text, '+');
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  text = {end, text.end()};
  return error == std::errc{} && std::isfinite(number);
}

}  // namespace

Footprint::Footprint(std::vector<Point2> vertices, double padding)
    : vertices_(std::move(vertices)) {
  for (Point2& vertex : vertices_) {
    vertex = {padded(vertex.x, padding), padded(vertex.y, padding)};
    circumradius_ = std::max(circumradius_, norm(vertex));
  }
}

Footprint Footprint::circle(double radius, double padding) {
  constexpr int sides = 16;
  std::vector<Point2> vertices;
  for (int i = 0; i < sides; ++i) {
    const double angle = i * 2 * std::numbers::pi / sides;
    vertices.push_back(radius * unit_vector(angle));
  }
  return Footprint(std::move(vertices), padding);
}

std::optional<Footprint> Footprint::parse(std::string_view text, double padding) {
  std::string compact(text);
  std::erase_if(compact, [](unsigned char letter) { return std::isspace(letter) != 0; });
  std::string_view rest = compact;
  if (!take(rest, '[')) return std::nullopt;
  std::vector<Point2> vertices;
  while (take(rest, '[')) {
    float x = 0;
    float y = 0;
    if (!take(rest, x) || !take(rest, ',') || !take(rest, y) || !take(rest, ']')) break;
    vertices.push_back({x, y});
    take(rest, ',');
    if (rest == "]" && vertices.size() >= 3) return Footprint(std::move(vertices), padding);
  }
  return std::nullopt;
}

double Footprint::distance_to_outline(Point2 point) const {
  double least = std::numeric_limits<double>::infinity();
  Point2 from = vertices_.back();
  for (const Point2 to : vertices_) {
    const Point2 gap = point - from - nearest_fraction(point, from, to) * (to - from);
    least = std::min(least, dot(gap, gap));
    from = to;
  }
  return std::sqrt(least);
}

}  // namespace trajudge::critics
