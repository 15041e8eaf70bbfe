#pragma once

#include <vector>

#include "trajudge/critics/costmap.hpp"

namespace trajudge::critics {

/// The cells of the cheapest way from `start` to `goal`, in steps to any of the eight neighbours.
/// A step costs its length × (50 + 0.8 × cost), so the way keeps clear of walls where it can.
/// Costs from `inscribed_cost` up are closed. Empty if there is no way.
std::vector<Cell> find_path(const Costmap& costmap, Cell start, Cell goal);

}  // namespace trajudge::critics
