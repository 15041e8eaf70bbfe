// From a map to the costmap that the planner sees.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "trajudge/base/error.hpp"
#include "trajudge/critics/costmap.hpp"

namespace trajudge::critics {
namespace {

std::uint8_t static_cost(int occupancy, const CostmapOptions& options) {
  const int threshold = std::min(options.lethal_cost_threshold, 100);
  if (occupancy < 0) return unknown_cost;
  if (occupancy == options.inscribed_obstacle_cost_value) return inscribed_cost;
  if (occupancy >= threshold) return lethal_cost;
  if (options.trinary_costmap) return 0;
  return static_cast<std::uint8_t>(static_cast<double>(occupancy) / threshold * lethal_cost);
}

GridFrame frame_of(Point2 origin, double resolution, double columns, double rows) {
  columns = std::max(columns, 1.0);
  rows = std::max(rows, 1.0);
  if (columns * rows > GridFrame::max_cells) {
    throw Error(fmt::format("a costmap of {} × {} cells of {} m is too large; raise `resolution`",
                            columns, rows, resolution));
  }
  return {origin, resolution, static_cast<int>(columns), static_cast<int>(rows)};
}

/// Overlaps thinner than this share of a cell come from a resolution kept in single precision.
constexpr double sliver = 0.01;

struct Range {
  int first;
  int end;
};

/// The old cells, of `count` on an axis, that the new cell `index` overlaps.
Range overlapped(int index, double old_per_new, int count) {
  const double margin = sliver * std::min(old_per_new, 1.0);
  const int first = std::min(static_cast<int>(index * old_per_new + margin), count - 1);
  return {first, static_cast<int>(std::min<double>((index + 1) * old_per_new - margin + 1, count))};
}

/// Exchanges lethal and unknown, so that the worse of two costs is the greater.
std::uint8_t exchanged(std::uint8_t cost) {
  return cost >= lethal_cost ? static_cast<std::uint8_t>(cost ^ 1U) : cost;
}

Costmap obstacles_of(const Map& map, const CostmapOptions& options) {
  const auto* occupancy = std::get_if<OccupancyGrid>(&map);
  return occupancy ? static_costs(*occupancy, options) : std::get<Costmap>(map);
}

}  // namespace

Costmap static_costs(const OccupancyGrid& map, const CostmapOptions& options) {
  std::array<std::uint8_t, 256> table{};
  for (int value = -128; value < 128; ++value) {
    table[static_cast<std::uint8_t>(value)] = static_cost(value, options);
  }
  Costmap costmap(map, 0);
  std::ranges::transform(map.cells, costmap.cells.begin(), [&](std::int8_t value) {
    return table[static_cast<std::uint8_t>(value)];
  });
  return costmap;
}

Costmap resampled(const Costmap& costmap, double resolution) {
  const double ratio = resolution / costmap.resolution;
  if (std::abs(ratio - 1) < 1e-6) {
    Costmap same = costmap;
    same.resolution = resolution;
    return same;
  }
  Costmap result(frame_of(costmap.origin, resolution, std::ceil(costmap.width / ratio - sliver),
                          std::ceil(costmap.height / ratio - sliver)),
                 0);
  std::vector<Range> columns;
  columns.reserve(result.width);
  for (int x = 0; x < result.width; ++x) columns.push_back(overlapped(x, ratio, costmap.width));
  std::vector<std::uint8_t> worst(costmap.width);
  for (int y = 0; y < result.height; ++y) {
    std::ranges::fill(worst, 0);
    for (auto [row, end] = overlapped(y, ratio, costmap.height); row < end; ++row) {
      std::ranges::transform(
          worst, std::span(costmap.row(row), worst.size()), worst.begin(),
          [](std::uint8_t a, std::uint8_t b) { return std::max(a, exchanged(b)); });
    }
    std::ranges::transform(columns, result.row(y), [&](Range range) {
      return exchanged(*std::max_element(worst.begin() + range.first, worst.begin() + range.end));
    });
  }
  return result;
}

double clearance(const Costmap& costmap, Point2 point, double limit) {
  const CellBox box = costmap.box_around(point, limit);
  const Point2 at = costmap.in_cells(point);
  const auto gap = [](double from, int cell) {
    return std::max({cell - from, from - cell - 1, 0.0});
  };
  double least = std::pow(limit / costmap.resolution, 2);
  for (int y = box.first.y; y < box.end().y; ++y) {
    const double across = std::pow(gap(at.y, y), 2);
    const std::uint8_t* row = costmap.row(y);
    if (across >= least || std::memchr(row + box.first.x, lethal_cost, box.width) == nullptr)
      continue;
    for (int x = box.first.x; x < box.end().x; ++x) {
      if (row[x] == lethal_cost) least = std::min(least, across + std::pow(gap(at.x, x), 2));
    }
  }
  return std::min(limit, std::sqrt(least) * costmap.resolution);
}

WorldCostmap::WorldCostmap(const Map& map, CostmapOptions options)
    : options_(std::move(options)), obstacles_(obstacles_of(map, options_)) {
  if (std::holds_alternative<Costmap>(map)) {
    costs_ = obstacles_;
    options_.track_unknown_space = true;
    return;
  }
  costs_ = resampled(obstacles_, options_.resolution.value_or(obstacles_.resolution));
  if (!options_.track_unknown_space) {
    for (std::uint8_t& cost : costs_.cells) cost = cost == unknown_cost ? 0 : cost;
  }
  inflate(costs_, options_);
}

Costmap WorldCostmap::known_costs() const {
  Costmap known = resampled(obstacles_, costs_.resolution);
  std::ranges::transform(known.cells, costs_.cells, known.cells.begin(),
                         [](std::uint8_t a, std::uint8_t b) { return std::max(a, b); });
  return known;
}

void WorldCostmap::cut_window(Point2 centre, Costmap& window) const {
  const double side = costs_.resolution;
  GridFrame frame = frame_of({}, side, std::floor(options_.width / side + sliver),
                             std::floor(options_.height / side + sliver));
  const Point2 at = costs_.in_cells(centre);
  const Point2 corner{std::round(at.x - frame.width / 2.0), std::round(at.y - frame.height / 2.0)};
  frame.origin = costs_.origin + side * corner;
  static_cast<GridFrame&>(window) = frame;
  window.cells.assign(frame.box().size(), options_.track_unknown_space ? unknown_cost : 0);

  const Cell first{static_cast<int>(std::clamp<double>(corner.x, -frame.width, costs_.width)),
                   static_cast<int>(std::clamp<double>(corner.y, -frame.height, costs_.height))};
  const CellBox shared = CellBox{first, frame.width, frame.height}.clipped(costs_.box());
  for (int y = shared.first.y; y < shared.end().y; ++y) {
    std::copy_n(costs_.row(y) + shared.first.x, shared.width,
                window.row(y - first.y) + (shared.first.x - first.x));
  }
}

}  // namespace trajudge::critics
