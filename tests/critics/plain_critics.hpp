// The costmap critics as their documentation words them: every pose, every cell, no shortcut.
#pragma once

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "trajudge/critics/costmap.hpp"
#include "trajudge/geometry/angle.hpp"
#include "trajudge/geometry/pose2.hpp"

namespace trajudge::critics::plain {

struct Verdict {
  std::string reason;
  std::size_t pose = 0;
  double last = 0;
  double sum = 0;
};

inline std::vector<Point2> lethal_centres(const Costmap& map) {
  std::vector<Point2> centres;
  for (std::size_t i = 0; i < map.cells.size(); ++i) {
    if (map.cells[i] == lethal_cost) centres.push_back(map.centre_of(map.box().cell_of(i)));
  }
  return centres;
}

/// Clips the segment to the square's two slabs.
inline bool segment_meets_square(Point2 a, Point2 b, Point2 centre, double half) {
  double enter = 0;
  double leave = 1;
  for (const auto axis : {&Point2::x, &Point2::y}) {
    const double low = (centre.*axis - half - a.*axis) / (b.*axis - a.*axis);
    const double high = (centre.*axis + half - a.*axis) / (b.*axis - a.*axis);
    enter = std::max(enter, std::min(low, high));
    leave = std::min(leave, std::max(low, high));
  }
  return enter <= leave;
}

inline Verdict base_obstacle(const Costmap& map, const std::vector<Point2>& lethal,
                             const std::vector<Pose2>& poses) {
  Verdict verdict;
  for (std::size_t k = 0; k < poses.size(); ++k) {
    const auto cell = map.cell_at(poses[k].position());
    if (!cell || map[*cell] >= inscribed_cost) return {cell ? "obstacle" : "off_map", k};
    verdict.sum += verdict.last = map[*cell];
  }
  for (std::size_t k = 1; k < poses.size(); ++k) {
    for (const Point2 centre : lethal) {
      if (segment_meets_square(poses[k - 1].position(), poses[k].position(), centre,
                               map.resolution / 2)) {
        return {"swept", k};
      }
    }
  }
  return verdict;
}

/// Returns the reason for a rejection, and raises `highest` to the costs that it meets.
inline std::string walk_edge(const Costmap& map, Cell from, Cell to, double& highest) {
  const int dx = std::abs(to.x - from.x);
  const int dy = std::abs(to.y - from.y);
  const int n = std::max(dx, dy);
  for (int k = 0; k <= n; ++k) {
    const int aside = n == 0 ? 0 : (n / 2 + k * std::min(dx, dy)) / n;
    const std::uint8_t cost = map[{from.x + (to.x < from.x ? -1 : 1) * (dx >= dy ? k : aside),
                                   from.y + (to.y < from.y ? -1 : 1) * (dx >= dy ? aside : k)}];
    if (cost >= lethal_cost) return cost == lethal_cost ? "obstacle" : "unknown";
    highest = std::max<double>(highest, cost);
  }
  return "";
}

inline std::string walk_outline(const Costmap& map, const Footprint& footprint, const Pose2& pose,
                                double& highest) {
  if (!map.cell_at(pose.position())) return "off_map";
  const auto& vertices = footprint.vertices();
  const Point2 heading = unit_vector(pose.yaw);
  highest = 0;
  for (std::size_t i = 0; i < vertices.size(); ++i) {
    const auto from = map.cell_at(pose.position() + rotated(vertices[i], heading));
    const auto to =
        map.cell_at(pose.position() + rotated(vertices[(i + 1) % vertices.size()], heading));
    if (!from || !to) return "footprint_off_map";
    if (std::string reason = walk_edge(map, *from, *to, highest); !reason.empty()) return reason;
  }
  return "";
}

inline Verdict obstacle_footprint(const Costmap& map, const std::vector<Point2>& lethal,
                                  const Footprint& footprint, const std::vector<Pose2>& poses) {
  const auto covers = [&](Point2 position, double yaw) {
    const Point2 heading = unit_vector(yaw);
    return std::ranges::any_of(lethal, [&](Point2 centre) {
      return footprint.contains(unrotated(centre - position, heading));
    });
  };
  Verdict verdict;
  for (std::size_t k = 0; k < poses.size(); ++k) {
    const std::string reason = walk_outline(map, footprint, poses[k], verdict.last);
    if (!reason.empty()) return {reason, k};
    verdict.sum += verdict.last;
  }
  for (std::size_t k = 0; k < poses.size(); ++k) {
    if (covers(poses[k].position(), poses[k].yaw)) return {"inside_footprint", k};
  }
  for (std::size_t k = 1; k < poses.size(); ++k) {
    const Point2 step = poses[k].position() - poses[k - 1].position();
    const double turn = wrap_angle(poses[k].yaw - poses[k - 1].yaw);
    const double parts =
        std::ceil((norm(step) + footprint.circumradius() * std::abs(turn)) / map.resolution);
    for (int j = 1; j < parts; ++j) {
      if (covers(poses[k - 1].position() + j / parts * step, poses[k - 1].yaw + j / parts * turn)) {
        return {"swept", k};
      }
    }
  }
  return verdict;
}

/// The cells of the first unbroken run of the densified plan.
inline std::vector<Cell> plan_cells(const Costmap& map, const std::vector<Pose2>& plan) {
  std::vector<Point2> points{plan.front().position()};
  for (std::size_t i = 1; i < plan.size(); ++i) {
    const Point2 a = plan[i - 1].position();
    const Point2 gap = plan[i].position() - a;
    const int parts = static_cast<int>((norm(gap) - 2 * map.resolution) / map.resolution) - 1;
    for (int j = 1; j < parts; ++j) points.push_back(a + (1.0 * j / parts) * gap);
    points.push_back(plan[i].position());
  }
  std::vector<Cell> cells;
  for (const Point2 point : points) {
    const auto cell = map.cell_at(point);
    const bool usable = cell && map[*cell] != unknown_cost;
    if (!usable && !cells.empty()) break;
    if (usable) cells.push_back(*cell);
  }
  return cells;
}

inline int manhattan_distance(Cell cell, std::span<const Cell> sources) {
  int least = 1 << 30;
  for (const Cell source : sources) {
    least = std::min(least, std::abs(source.x - cell.x) + std::abs(source.y - cell.y));
  }
  return least;
}

}  // namespace trajudge::critics::plain
