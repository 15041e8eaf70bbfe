#include "trajudge/geometry/border.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace trajudge {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr std::size_t max_probes = 8;

/// Keeps the segment nearest to a point. Two that share the nearest vertex may disagree about the
/// side; the one whose line is farther off is right.
struct NearestSegment {
  double squared_distance = infinity;
  double left = 0;

  void offer(const Box2& segment, Point2 point) {
    const Point2 local = unrotated(point - segment.centre, segment.axis);
    const double beyond = std::max(std::abs(local.x) - segment.half_length, 0.0);
    const double squared = beyond * beyond * (1 + 1e-6) + local.y * local.y;
    left = squared < squared_distance ? local.y : left;
    squared_distance = std::min(squared_distance, squared);
  }
};

}  // namespace

double Border::farthest_out(std::span<const Point2> points, const Box2& around,
                            std::optional<double> at_most) const {
  constexpr int rounds = 16;              // The last reaches across the Earth.
  double radius = at_most.value_or(2.5);  // m
  for (int round = 0; round < rounds; ++round) {
    std::array<NearestSegment, max_probes> nearest;
    tree_.for_each_near(around.grown(radius), [&](std::size_t segment) {
      for (std::size_t i = 0; i < points.size(); ++i)
        nearest[i].offer(segments_[segment], points[i]);
    });
    double farthest = -infinity;
    bool settled = true;
    for (const NearestSegment& found : std::span(nearest).first(points.size())) {
      const double distance = std::sqrt(found.squared_distance);
      if (at_most && distance > radius) continue;  // It is inside.
      settled = settled && distance <= radius;
      farthest = std::max(farthest, found.left > 0 ? -distance : distance);
    }
    if (settled) return farthest;
    radius *= 4;
  }
  return infinity;
}

double Border::signed_distance(Point2 point) const { return farthest_out({&point, 1}, {point}); }

double Border::overhang(const Box2& box, std::optional<double> at_most) const {
  std::array<Point2, max_probes> probes;
  std::size_t count = std::ranges::copy(box.corners(), probes.begin()).out - probes.begin();
  // For each side of the box, the vertex that has come deepest through it.
  std::array<double, 4> deepest{};
  std::array<Point2, 4> beside;
  tree_.for_each_near(box, [&](std::size_t index) {
    const Box2& segment = segments_[index];
    const Point2 vertex = segment.centre + segment.half_length * segment.axis;
    const Point2 local = unrotated(vertex - box.centre, box.axis);
    const Point2 depth{box.half_length - std::abs(local.x), box.half_width - std::abs(local.y)};
    const bool through_end = depth.x < depth.y;
    const std::size_t side =
        (through_end ? 0 : 2) + ((through_end ? local.x : local.y) > 0 ? 1 : 0);
    if (std::min(depth.x, depth.y) <= deepest[side]) return;
    deepest[side] = std::min(depth.x, depth.y);
    beside[side] = through_end ? Point2{std::copysign(box.half_length, local.x), local.y}
                               : Point2{local.x, std::copysign(box.half_width, local.y)};
  });
  for (std::size_t side = 0; side < deepest.size(); ++side) {
    if (deepest[side] > 0) probes[count++] = box.centre + rotated(beside[side], box.axis);
  }
  return std::max(0.0, farthest_out(std::span(probes).first(count), box, at_most));
}

}  // namespace trajudge
