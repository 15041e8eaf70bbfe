// An exact Euclidean distance transform in two passes (Felzenszwalb and Huttenlocher, 2012), so
// the time does not depend on the inflation radius.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "trajudge/base/error.hpp"
#include "trajudge/critics/costmap.hpp"

namespace trajudge::critics {
namespace {

constexpr int max_radius = 2000;  // cells

/// The cost at each squared distance in cells, up to `radius`.
std::vector<std::uint8_t> cost_table(int radius, double resolution, const CostmapOptions& options) {
  const double inscribed = options.footprint.inscribed_radius();
  std::vector<std::uint8_t> table(static_cast<std::size_t>(radius) * radius + 1, lethal_cost);
  for (std::size_t squared = 1; squared < table.size(); ++squared) {
    const double distance = std::round(100 * std::sqrt(squared)) / 100 * resolution;
    const double decay = std::exp(-options.cost_scaling_factor * (distance - inscribed));
    table[squared] =
        distance <= inscribed ? inscribed_cost : static_cast<std::uint8_t>(252 * decay);
  }
  return table;
}

/// How far each cell is from a source in its own column, held at `far`.
Grid<std::int16_t> column_distances(const Costmap& costmap, bool unknown_too, std::int16_t far) {
  Grid<std::int16_t> distances(costmap, far);
  const int width = costmap.width;
  const std::uint8_t other_source = unknown_too ? unknown_cost : lethal_cost;
  const auto follow = [&](int y, int neighbour) {
    std::int16_t* row = distances.row(y);
    const std::int16_t* before = distances.row(neighbour);
    for (int x = 0; x < width; ++x) {
      row[x] = std::min(row[x], static_cast<std::int16_t>(before[x] + 1));
    }
  };
  for (int y = 0; y < costmap.height; ++y) {
    const std::uint8_t* costs = costmap.row(y);
    std::int16_t* row = distances.row(y);
    for (int x = 0; x < width; ++x) {
      row[x] = costs[x] == lethal_cost || costs[x] == other_source ? std::int16_t{0} : far;
    }
    if (y > 0) follow(y, y - 1);
  }
  for (int y = costmap.height - 2; y >= 0; --y) follow(y, y + 1);
  return distances;
}

/// The squared distance, along a row, to the nearest source of one column.
struct Parabola {
  int column;
  int height;
  int from;  ///< The first x at which it is the lowest.

  std::int64_t at(std::int64_t x) const { return (x - column) * (x - column) + height; }
};

void find_lower_envelope(std::span<const std::int16_t> distances, int radius,
                         std::vector<Parabola>& envelope) {
  envelope.clear();
  for (int x = 0; x < std::ssize(distances); ++x) {
    if (distances[x] > radius) continue;
    Parabola next{x, distances[x] * distances[x], 0};
    while (!envelope.empty() &&
           next.at(envelope.back().from) <= envelope.back().at(envelope.back().from)) {
      envelope.pop_back();
    }
    if (!envelope.empty()) {
      const Parabola& last = envelope.back();
      const std::int64_t gap = x - last.column;
      const std::int64_t above = next.at(last.from) - last.at(last.from);
      next.from = last.from + 1 + static_cast<int>(above / (2 * gap));
    }
    if (next.from < std::ssize(distances)) envelope.push_back(next);
  }
}

}  // namespace

void inflate(Costmap& costmap, const CostmapOptions& options) {
  const double cells = std::min(std::ceil(options.inflation_radius / costmap.resolution),
                                std::ceil(std::hypot(costmap.width, costmap.height)));
  if (cells > max_radius) {
    throw Error(fmt::format("inflation_radius {} m is more than {} cells of {} m; lower it",
                            options.inflation_radius, max_radius, costmap.resolution));
  }
  const auto radius = static_cast<int>(cells);
  const std::vector<std::uint8_t> table = cost_table(radius, costmap.resolution, options);
  const Grid<std::int16_t> distances = column_distances(costmap, options.inflate_around_unknown,
                                                        static_cast<std::int16_t>(radius + 1));
  const std::uint8_t least_over_unknown = options.inflate_unknown ? 1 : inscribed_cost;

  std::vector<Parabola> envelope;
  for (int y = 0; y < costmap.height; ++y) {
    find_lower_envelope({distances.row(y), static_cast<std::size_t>(costmap.width)}, radius,
                        envelope);
    std::uint8_t* row = costmap.row(y);
    int end = costmap.width;
    for (const Parabola& part : std::views::reverse(envelope)) {
      const int last = std::min(end - 1, part.column + radius);
      for (int x = std::max(part.from, part.column - radius); x <= last; ++x) {
        const auto squared = static_cast<std::size_t>(part.at(x));
        if (squared >= table.size()) continue;
        const std::uint8_t cost = table[squared];
        if (row[x] != unknown_cost) {
          row[x] = std::max(row[x], cost);
        } else if (cost >= least_over_unknown) {
          row[x] = cost;
        }
      }
      end = std::min(end, part.from);
    }
  }
}

}  // namespace trajudge::critics
