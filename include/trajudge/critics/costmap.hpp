#pragma once

#include <cstdint>
#include <optional>
#include <variant>

#include "trajudge/base/parameters.hpp"
#include "trajudge/base/warnings.hpp"
#include "trajudge/critics/footprint.hpp"
#include "trajudge/geometry/grid.hpp"

namespace trajudge::critics {

/// 0 is free, and 1 to 252 are ever nearer an obstacle.
using Costmap = Grid<std::uint8_t>;

inline constexpr std::uint8_t inscribed_cost = 253;  ///< The robot's centre here means contact.
inline constexpr std::uint8_t lethal_cost = 254;
inline constexpr std::uint8_t unknown_cost = 255;

/// 0 is free, 100 occupied and −1 unknown.
using OccupancyGrid = Grid<std::int8_t>;

/// What a map file holds: occupancy, or costs that are final.
using Map = std::variant<OccupancyGrid, Costmap>;

/// The keys of Nav2's local costmap, with its defaults.
struct CostmapOptions {
  Footprint footprint = Footprint::circle(0.1, 0.01);
  std::optional<double> resolution;  ///< m; the map's own if empty
  bool rolling_window = false;
  double width = 5;  ///< m, of the rolling window
  double height = 5;

  bool track_unknown_space = false;
  bool trinary_costmap = true;
  int lethal_cost_threshold = 100;
  int inscribed_obstacle_cost_value = 99;

  double inflation_radius = 0.55;   ///< m
  double cost_scaling_factor = 10;  ///< 1/m
  bool inflate_unknown = false;
  bool inflate_around_unknown = false;

  void read(ParameterReader& reader, Warnings& warnings);

  friend bool operator==(const CostmapOptions&, const CostmapOptions&) = default;
};

/// The costs of Nav2's static layer, with unknown cells kept whatever the options say.
Costmap static_costs(const OccupancyGrid& map, const CostmapOptions& options);

/// `costmap` in cells of another size. Each takes the worst that it overlaps: lethal, then unknown.
Costmap resampled(const Costmap& costmap, double resolution);

/// Raises the costs around lethal cells, as Nav2's inflation layer does.
void inflate(Costmap& costmap, const CostmapOptions& options);

/// From `point` to the edge of the nearest lethal cell, or `limit` if that is less.
double clearance(const Costmap& costmap, Point2 point, double limit);

/// A whole map as the robot's costmap would see it.
class WorldCostmap {
 public:
  /// Throws Error if the options ask for more cells than a grid can have.
  WorldCostmap(const Map& map, CostmapOptions options);

  const CostmapOptions& options() const { return options_; }

  /// Lethal and unknown cells at the map's own resolution.
  const Costmap& obstacles() const { return obstacles_; }

  /// Inflated, at the resolution of the options.
  const Costmap& costs() const { return costs_; }

  /// costs(), in which all that the map does not know is unknown.
  Costmap known_costs() const;

  /// Fills `window` with the rolling window about `centre`, reusing its memory.
  void cut_window(Point2 centre, Costmap& window) const;

 private:
  CostmapOptions options_;
  Costmap obstacles_;
  Costmap costs_;
};

}  // namespace trajudge::critics
