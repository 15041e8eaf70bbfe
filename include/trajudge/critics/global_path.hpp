#pragma once

#include <span>
#include <vector>

#include "trajudge/critics/costmap.hpp"

namespace trajudge::critics {

/// The cells of the cheapest way from `start` to `goal`, in steps to any of the eight neighbours.
/// A step costs its length × (50 + 0.8 × cost), so the way keeps clear of walls where it can.
/// Costs from `inscribed_cost` up are closed. Empty if there is no way.
std::vector<Cell> find_path(const Costmap& costmap, Cell start, Cell goal);

/// Pulls `path` taut wherever a straight line meets no more cost, and gives points about a cell
/// apart. The 45° corners of a grid would add to the real ones, and DWB stalls at sharp corners.
Polyline straightened(const Costmap& costmap, std::span<const Cell> path);

}  // namespace trajudge::critics
