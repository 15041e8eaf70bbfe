#include "io/lanelet/bounds.hpp"

#include <algorithm>
#include <cmath>

namespace trajudge::io {
namespace {

/// Autoware's `center_line_resolution`, in metres.
constexpr double centerline_resolution = 5;

double distance(const MapPoint& a, const MapPoint& b) {
  const Point2 step = b.xy() - a.xy();
  return std::sqrt(dot(step, step) + (b.z - a.z) * (b.z - a.z));
}

Point2 middle(std::span<const MapPoint> bound) {
  if (bound.size() > 2) return bound[bound.size() / 2].xy();
  return 0.5 * (bound.front().xy() + bound.back().xy());
}

/// The ends of `count` parts of equal length.
Polyline divide(std::span<const MapPoint> bound, std::size_t count) {
  const double part = bound_length(bound) / static_cast<double>(count);
  Polyline points{bound.front().xy()};
  double covered = 0;
  for (std::size_t i = 1; i < bound.size(); ++i) {
    const double step = distance(bound[i - 1], bound[i]);
    while (points.size() < count) {
      const double along = part * static_cast<double>(points.size()) - covered;
      if (along >= step) break;
      points.push_back(bound[i - 1].xy() + along / step * (bound[i].xy() - bound[i - 1].xy()));
    }
    covered += step;
  }
  points.resize(count + 1, bound.back().xy());
  return points;
}

}  // namespace

double bound_length(std::span<const MapPoint> bound) {
  double length = 0;
  for (std::size_t i = 1; i < bound.size(); ++i) length += distance(bound[i - 1], bound[i]);
  return length;
}

double signed_distance(std::span<const MapPoint> bound, Point2 point) {
  std::optional<double> nearest;
  for (std::size_t i = 1; i < bound.size(); ++i) {
    const Point2 step = bound[i].xy() - bound[i - 1].xy();
    if (step == Point2{}) continue;
    const Point2 offset = point - bound[i - 1].xy();
    const double share = std::clamp(dot(offset, step) / dot(step, step), 0.0, 1.0);
    const double gap = norm(offset - share * step);
    if (!nearest || gap < std::abs(*nearest)) nearest = cross(step, offset) < 0 ? -gap : gap;
  }
  return nearest.value_or(norm(point - bound.front().xy()));
}

void align_bounds(Lanelet& lanelet) {
  if (signed_distance(lanelet.left, middle(lanelet.right)) >= 0) std::ranges::reverse(lanelet.left);
  if (signed_distance(lanelet.right, middle(lanelet.left)) <= 0)
    std::ranges::reverse(lanelet.right);
}

Polyline Lanelet::centerline() const {
  const double longer = std::max(bound_length(left), bound_length(right));
  const auto count =
      static_cast<std::size_t>(std::max(1.0, std::ceil(longer / centerline_resolution)));
  Polyline points = divide(left, count);
  std::ranges::transform(points, divide(right, count), points.begin(),
                         [](Point2 a, Point2 b) { return 0.5 * (a + b); });
  return points;
}

}  // namespace trajudge::io
