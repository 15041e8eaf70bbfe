#include <fmt/format.h>

#include <cmath>

#include "trajudge/base/error.hpp"
#include "trajudge/critics/global_path.hpp"
#include "trajudge/replay/drive.hpp"

namespace trajudge::replay {
namespace {

using critics::Costmap;

std::string named(std::string_view role, const Pose2& pose) {
  return fmt::format("the {} ({:g}, {:g})", role, pose.x, pose.y);
}

Cell cell_on_map(const Costmap& map, std::string_view role, const Pose2& pose) {
  if (!is_finite(pose)) throw Error(fmt::format("the {} must be finite", role));
  if (const std::optional<Cell> cell = map.cell_at(pose.position())) return *cell;
  const Point2 end = map.origin + map.resolution * Point2{1.0 * map.width, 1.0 * map.height};
  throw Error(
      fmt::format("{} is off the map, which covers x from {:g} to {:g} and y from {:g} to {:g}",
                  named(role, pose), map.origin.x, end.x, map.origin.y, end.y));
}

/// Why the robot cannot stand at `pose`; empty if it can.
std::string obstruction(const critics::WorldCostmap& world, std::string_view role,
                        const Pose2& pose) {
  const Costmap& map = world.obstacles();
  const std::uint8_t cost = map[cell_on_map(map, role, pose)];
  if (cost == critics::lethal_cost) return named(role, pose) + " is inside a wall";
  if (cost == critics::unknown_cost) return named(role, pose) + " is in unknown space";
  const double radius = world.options().footprint.inscribed_radius();
  const double room = critics::clearance(map, pose.position(), radius);
  const std::optional<Cell> cell = world.costs().cell_at(pose.position());
  if (room >= radius || (cell && world.costs()[*cell] < critics::inscribed_cost)) return "";
  return fmt::format(
      "{} is {:.2f} m from a wall, so a robot of radius {:.2f} m is partly inside it",
      named(role, pose), room, radius);
}

/// Rounding to cells can close a place where the robot has room to stand.
Cell open_around(Costmap& costmap, const Pose2& pose) {
  const Cell cell = costmap.box_around(pose.position(), costmap.resolution * 0.02).first;
  const CellBox box = CellBox{cell, 1, 1}.grown(2).clipped(costmap.box());
  for (std::size_t i = 0; i < box.size(); ++i) {
    std::uint8_t& cost = costmap[box.cell_of(i)];
    if (cost == critics::inscribed_cost) --cost;
  }
  const Cell own = costmap.cell_at(pose.position()).value_or(cell);
  costmap[own] = std::min<std::uint8_t>(costmap[own], critics::inscribed_cost - 1);
  return own;
}

}  // namespace

Course::Course(const critics::Map& map, const critics::CostmapOptions& options, const Pose2& start,
               const Pose2& goal)
    : world_(map, options), start_(start), goal_(goal) {
  if (const std::string problem = obstruction(world_, "start", start); !problem.empty()) {
    throw Error(problem + "; choose a place where the robot has room");
  }
  no_path_cause_ = obstruction(world_, "goal", goal);
  if (!no_path_cause_.empty()) return;

  Costmap costs = world_.known_costs();
  const Cell first = open_around(costs, start);
  const Cell last = open_around(costs, goal);
  const std::vector<Cell> cells = critics::find_path(costs, first, last);
  if (cells.empty()) {
    no_path_cause_ =
        fmt::format("no way through known space is wide enough for a robot of radius {:.2f} m",
                    options.footprint.inscribed_radius());
    return;
  }
  path_.push_back(start);
  const Polyline points = critics::straightened(costs, cells);
  for (std::size_t i = 1; i + 1 < points.size(); ++i) {
    const Point2 step = points[i + 1] - points[i];
    path_.push_back({points[i].x, points[i].y, std::atan2(step.y, step.x)});
  }
  path_.push_back(goal);
}

}  // namespace trajudge::replay
