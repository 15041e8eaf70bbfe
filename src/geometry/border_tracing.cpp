// Joining polygons takes more than linear time, so a large area is joined tile by tile.

#include <algorithm>
#include <cmath>
#include <polyclipping/clipper.hpp>
#include <utility>

#include "trajudge/geometry/border.hpp"

namespace trajudge {
namespace {

namespace clipper = ClipperLib;

/// Clipper works in whole numbers.
constexpr double units_per_metre = 1e4;
constexpr double arc_tolerance = 1e-3 * units_per_metre;
constexpr double straightness = 3e-4 * units_per_metre;

constexpr std::ptrdiff_t vertices_per_tile = 2000;

/// Neighbours overlap by this, so that rounding loses nothing on the line between them.
constexpr double seam = 0.01;  // m

/// The points that are no farther along the unit vector `outward` than `limit`.
struct HalfPlane {
  Point2 outward;
  double limit;

  double excess(Point2 point) const { return dot(point, outward) - limit; }

  /// Of two points on different sides.
  Point2 crossing(Point2 a, Point2 b) const {
    return a + excess(a) / (excess(a) - excess(b)) * (b - a);
  }
};

/// It winds around each point of `side` as `polygon` does.
Polygon clipped(const Polygon& polygon, const HalfPlane& side) {
  Polygon part;
  Point2 from = polygon.back();
  for (const Point2 to : polygon) {
    const bool inside = side.excess(to) <= 0;
    if (inside != (side.excess(from) <= 0)) part.push_back(side.crossing(from, to));
    if (inside) part.push_back(to);
    from = to;
  }
  return part;
}

/// Along the axes.
struct Tile {
  Point2 low;
  Point2 high;

  bool contains(Point2 point) const {
    return point.x >= low.x && point.x <= high.x && point.y >= low.y && point.y <= high.y;
  }

  /// Adds the part of a segment that lies in the tile or its seam.
  void add_part(Point2 a, Point2 b, std::vector<Box2>& segments) const {
    for (const HalfPlane& side :
         {HalfPlane{{1, 0}, high.x + seam}, HalfPlane{{0, 1}, high.y + seam},
          HalfPlane{{-1, 0}, seam - low.x}, HalfPlane{{0, -1}, seam - low.y}}) {
      if (side.excess(a) > 0 && side.excess(b) > 0) return;
      if (side.excess(a) > 0) a = side.crossing(a, b);
      if (side.excess(b) > 0) b = side.crossing(a, b);
    }
    // A shorter one has no sure direction.
    if (norm(b - a) > 1e-6) segments.push_back(Box2::between(a, b));
  }
};

/// The union of `paths`, each moved outward by `distance`.
clipper::Paths offset(const clipper::Paths& paths, double distance, clipper::JoinType corners) {
  clipper::ClipperOffset offsetter(2, arc_tolerance);
  offsetter.AddPaths(paths, corners, clipper::etClosedPolygon);
  clipper::Paths result;
  offsetter.Execute(result, distance * units_per_metre);
  return result;
}

class Tracer {
 public:
  Tracer(Point2 origin, double sliver, double margin)
      : origin_(origin), sliver_(std::max(sliver, 1e-3)), margin_(margin) {}

  /// `polygons` must be right within reach() of the tile.
  void trace(const std::vector<Polygon>& polygons, const Tile& tile) {
    std::ptrdiff_t vertices = 0;
    for (const Polygon& polygon : polygons)
      vertices += std::ranges::count_if(polygon, [&](Point2 at) { return tile.contains(at); });
    const Point2 size = tile.high - tile.low;
    if (vertices <= vertices_per_tile || std::max(size.x, size.y) < 16 * reach()) {
      join(polygons, tile);
      return;
    }
    const Point2 axis = size.x > size.y ? Point2{1, 0} : Point2{0, 1};
    const Point2 half = dot(size, axis) / 2 * axis;
    const double middle = dot(tile.low + half, axis);
    trace(parts_in(polygons, {axis, middle + reach()}), {tile.low, tile.high - half});
    trace(parts_in(polygons, {-1 * axis, reach() - middle}), {tile.low + half, tile.high});
  }

  /// What is farther from a place than this has no bearing on the borders there.
  double reach() const { return margin_ + 3 * sliver_ + 0.5; }

  TracedBorders finish() && { return {Border(std::move(edge_)), Border(std::move(widened_))}; }

 private:
  static std::vector<Polygon> parts_in(const std::vector<Polygon>& polygons,
                                       const HalfPlane& side) {
    std::vector<Polygon> parts;
    for (const Polygon& polygon : polygons) {
      if (Polygon part = clipped(polygon, side); !part.empty()) parts.push_back(std::move(part));
    }
    return parts;
  }

  void join(const std::vector<Polygon>& polygons, const Tile& tile) {
    clipper::Paths paths;
    for (const Polygon& polygon : polygons) {
      // This also untangles an outline that crosses itself, and turns it anticlockwise.
      clipper::Paths simple;
      clipper::SimplifyPolygon(to_path(polygon), simple, clipper::pftNonZero);
      paths.insert(paths.end(), simple.begin(), simple.end());
    }
    paths = offset(offset(paths, sliver_ / 2, clipper::jtMiter), -sliver_ / 2, clipper::jtMiter);
    clipper::CleanPolygons(paths, straightness);
    add_segments(paths, tile, edge_);
    paths = offset(paths, margin_, clipper::jtRound);
    clipper::CleanPolygons(paths, straightness);
    add_segments(paths, tile, widened_);
  }

  clipper::Path to_path(const Polygon& polygon) const {
    clipper::Path path;
    path.reserve(polygon.size());
    for (const Point2 vertex : polygon) {
      const Point2 scaled = units_per_metre * (vertex - origin_);
      path.emplace_back(std::llround(scaled.x), std::llround(scaled.y));
    }
    return path;
  }

  void add_segments(const clipper::Paths& rings, const Tile& tile,
                    std::vector<Box2>& segments) const {
    const auto to_point = [&](const clipper::IntPoint& vertex) {
      const Point2 scaled{static_cast<double>(vertex.X), static_cast<double>(vertex.Y)};
      return origin_ + (1 / units_per_metre) * scaled;
    };
    for (const clipper::Path& ring : rings) {
      for (std::size_t i = 0; i < ring.size(); ++i)
        tile.add_part(to_point(ring[i]), to_point(ring[(i + 1) % ring.size()]), segments);
    }
  }

  Point2 origin_;
  double sliver_;
  double margin_;
  std::vector<Box2> edge_;
  std::vector<Box2> widened_;
};

}  // namespace

TracedBorders trace_borders(std::vector<Polygon> polygons, double sliver, double margin) {
  std::erase_if(polygons, [](const Polygon& polygon) { return polygon.empty(); });
  if (polygons.empty()) return {};
  const Point2 origin = polygons.front().front();
  Tile all{origin, origin};
  for (const Polygon& polygon : polygons) {
    for (const auto [x, y] : polygon) {
      all = {{std::min(all.low.x, x), std::min(all.low.y, y)},
             {std::max(all.high.x, x), std::max(all.high.y, y)}};
    }
  }
  Tracer tracer(origin, sliver, margin);
  const Point2 around{tracer.reach(), tracer.reach()};
  tracer.trace(polygons, {all.low - around, all.high + around});
  return std::move(tracer).finish();
}

}  // namespace trajudge
