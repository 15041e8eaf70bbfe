#include "trajudge/geometry/border.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <polyclipping/clipper.hpp>

namespace trajudge {
namespace {

namespace clipper = ClipperLib;

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr std::size_t max_probes = 8;

/// Clipper works in whole numbers.
constexpr double units_per_metre = 1e4;
constexpr double arc_tolerance = 1e-3 * units_per_metre;
constexpr double straightness = 3e-4 * units_per_metre;

clipper::Path to_path(const Polygon& polygon, Point2 origin) {
  clipper::Path path;
  path.reserve(polygon.size());
  for (const Point2 vertex : polygon) {
    const Point2 scaled = units_per_metre * (vertex - origin);
    path.emplace_back(std::llround(scaled.x), std::llround(scaled.y));
  }
  return path;
}

std::vector<Polygon> to_rings(clipper::Paths paths, Point2 origin) {
  clipper::CleanPolygons(paths, straightness);
  std::vector<Polygon> rings;
  for (const clipper::Path& path : paths) {
    if (path.empty()) continue;
    Polygon& ring = rings.emplace_back();
    for (const clipper::IntPoint& vertex : path) {
      const Point2 scaled{static_cast<double>(vertex.X), static_cast<double>(vertex.Y)};
      ring.push_back(origin + (1 / units_per_metre) * scaled);
    }
  }
  return rings;
}

/// The union of `paths`, each moved outward by `distance`.
clipper::Paths offset(const clipper::Paths& paths, double distance, clipper::JoinType corners) {
  clipper::ClipperOffset offsetter(2, arc_tolerance);
  offsetter.AddPaths(paths, corners, clipper::etClosedPolygon);
  clipper::Paths result;
  offsetter.Execute(result, distance * units_per_metre);
  return result;
}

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

Border::Border(std::span<const Polygon* const> polygons, double sliver) {
  if (polygons.empty()) return;
  const Point2 origin = polygons.front()->front();
  clipper::Paths paths;
  for (const Polygon* polygon : polygons) {
    // This also untangles an outline that crosses itself, and turns it anticlockwise.
    clipper::Paths simple;
    clipper::SimplifyPolygon(to_path(*polygon, origin), simple, clipper::pftNonZero);
    paths.insert(paths.end(), simple.begin(), simple.end());
  }
  const double half = std::max(sliver, 1e-3) / 2;
  rings_ = to_rings(offset(offset(paths, half, clipper::jtMiter), -half, clipper::jtMiter), origin);
  index();
}

Border Border::widened(double margin) const {
  Border wide;
  if (rings_.empty()) return wide;
  const Point2 origin = rings_.front().front();
  clipper::Paths paths;
  for (const Polygon& ring : rings_) paths.push_back(to_path(ring, origin));
  wide.rings_ = to_rings(offset(paths, margin, clipper::jtRound), origin);
  wide.index();
  return wide;
}

void Border::index() {
  for (const Polygon& ring : rings_) {
    for (std::size_t i = 0; i < ring.size(); ++i) {
      segments_.push_back(Box2::between(ring[i], ring[(i + 1) % ring.size()]));
    }
  }
  tree_ = BoxTree(segments_);
}

double Border::farthest_out(std::span<const Point2> points, const Box2& around) const {
  constexpr int rounds = 16;  // The last reaches across the Earth.
  double radius = 2.5;        // m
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
      settled = settled && distance <= radius;
      farthest = std::max(farthest, found.left > 0 ? -distance : distance);
    }
    if (settled) return farthest;
    radius *= 4;
  }
  return infinity;
}

double Border::signed_distance(Point2 point) const { return farthest_out({&point, 1}, {point}); }

double Border::overhang(const Box2& box) const {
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
  return std::max(0.0, farthest_out(std::span(probes).first(count), box));
}

}  // namespace trajudge
