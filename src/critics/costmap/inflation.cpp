// An exact Euclidean distance transform in two passes, down the columns and along the rows. For a
// wide radius the second is that of Felzenszwalb and Huttenlocher (2012), whose time is fixed.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <ranges>

#include "trajudge/base/error.hpp"
#include "trajudge/critics/costmap.hpp"

namespace trajudge::critics {
namespace {

constexpr int max_radius = 2000;  // cells

/// The cost at each squared distance in cells, up to `radius`; and then 0.
std::vector<std::uint8_t> cost_table(int radius, double resolution, const CostmapOptions& options) {
  const double inscribed = options.footprint.inscribed_radius();
  std::vector<std::uint8_t> table(static_cast<std::size_t>(radius) * radius + 1, lethal_cost);
  for (std::size_t squared = 1; squared < table.size(); ++squared) {
    const double distance = std::round(100 * std::sqrt(squared)) / 100 * resolution;
    const double decay = std::exp(-options.cost_scaling_factor * (distance - inscribed));
    table[squared] =
        distance <= inscribed ? inscribed_cost : static_cast<std::uint8_t>(252 * decay);
  }
  table.push_back(0);
  return table;
}

/// How far each cell of `band` is from a source in its own column and that band, held at `far`.
void find_column_distances(const Costmap& costmap, const CellBox& band, bool unknown_too,
                           std::int16_t far, std::vector<std::int16_t>& distances) {
  distances.resize(band.size());
  const int width = costmap.width;
  const auto row_of = [&](int y) { return &distances[static_cast<std::size_t>(y) * width]; };
  const std::uint8_t other_source = unknown_too ? unknown_cost : lethal_cost;
  const auto follow = [&](int y, int neighbour) {
    std::int16_t* row = row_of(y);
    const std::int16_t* before = row_of(neighbour);
    for (int x = 0; x < width; ++x) {
      row[x] = std::min(row[x], static_cast<std::int16_t>(before[x] + 1));
    }
  };
  for (int y = 0; y < band.height; ++y) {
    const std::uint8_t* costs = costmap.row(band.first.y + y);
    std::int16_t* row = row_of(y);
    for (int x = 0; x < width; ++x) {
      row[x] = costs[x] == lethal_cost || costs[x] == other_source ? std::int16_t{0} : far;
    }
    if (y > 0) follow(y, y - 1);
  }
  for (int y = band.height - 2; y >= 0; --y) follow(y, y + 1);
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

/// Raises the costs of one row at a time, from its column distances.
class RowInflater {
 public:
  RowInflater(int radius, double resolution, const CostmapOptions& options)
      : radius_(radius),
        table_(cost_table(radius, resolution, options)),
        least_over_unknown_(options.inflate_unknown ? 1 : inscribed_cost) {}

  void inflate(std::span<const std::int16_t> distances, std::uint8_t* row) {
    // Up to here, sums of two squares fit in 16 bits.
    constexpr int narrow = 126;
    if (radius_ <= narrow) {
      try_every_column(distances, row);
    } else {
      follow_envelope(distances, row);
    }
  }

 private:
  std::uint8_t cost_at(std::size_t squared) const {
    return table_[std::min(squared, table_.size() - 1)];
  }

  static std::uint8_t raised(std::uint8_t old, std::uint8_t cost, std::uint8_t least_over_unknown) {
    return old == unknown_cost && cost >= least_over_unknown ? cost : std::max(old, cost);
  }

  /// More operations than the envelope takes, but in vectors and free of branches.
  void try_every_column(std::span<const std::int16_t> distances, std::uint8_t* row) {
    constexpr std::size_t block = 32;
    const auto far = static_cast<std::int16_t>(radius_ * radius_ + 1);
    const std::size_t both_sides = 2 * static_cast<std::size_t>(radius_);
    squares_.resize(distances.size() + both_sides + block, far);
    std::ranges::transform(distances, squares_.begin() + radius_, [](std::int16_t down) {
      return static_cast<std::int16_t>(down * down);
    });
    for (std::size_t x = 0; x < distances.size(); x += block) {
      const std::int16_t* squares = &squares_[x];
      std::int16_t nearest = far;
      for (std::size_t i = 0; i < block + both_sides; ++i) nearest = std::min(nearest, squares[i]);
      if (nearest == far) continue;
      std::array<std::int16_t, block> least;
      least.fill(far);
      for (int aside = -radius_; aside <= radius_; ++aside, ++squares) {
        for (std::size_t i = 0; i < block; ++i)
          least[i] = std::min(least[i], static_cast<std::int16_t>(squares[i] + aside * aside));
      }
      std::array<std::uint8_t, block> costs;
      std::ranges::transform(least, costs.begin(),
                             [table = table_.data()](std::int16_t at) { return table[at]; });
      const std::span cells(row + x, std::min(block, distances.size() - x));
      std::ranges::transform(cells, costs, cells.begin(),
                             [over = least_over_unknown_](std::uint8_t old, std::uint8_t cost) {
                               return raised(old, cost, over);
                             });
    }
  }

  void follow_envelope(std::span<const std::int16_t> distances, std::uint8_t* row) {
    find_lower_envelope(distances, radius_, envelope_);
    auto end = static_cast<int>(distances.size());
    for (const Parabola& part : std::views::reverse(envelope_)) {
      const int last = std::min(end - 1, part.column + radius_);
      for (int x = std::max(part.from, part.column - radius_); x <= last; ++x)
        row[x] = raised(row[x], cost_at(part.at(x)), least_over_unknown_);
      end = std::min(end, part.from);
    }
  }

  int radius_;
  std::vector<std::uint8_t> table_;
  std::uint8_t least_over_unknown_;
  std::vector<std::int16_t> squares_;  ///< Of the column distances, with a margin at either end.
  std::vector<Parabola> envelope_;
};

}  // namespace

void inflate(Costmap& costmap, const CostmapOptions& options) {
  const double cells = std::min(std::ceil(options.inflation_radius / costmap.resolution),
                                std::ceil(std::hypot(costmap.width, costmap.height)));
  if (cells > max_radius) {
    throw Error(fmt::format("inflation_radius {} m is more than {} cells of {} m; lower it",
                            options.inflation_radius, max_radius, costmap.resolution));
  }
  const auto radius = static_cast<int>(cells);
  RowInflater inflater(radius, costmap.resolution, options);
  // Bands stay in the cache. Inflating one leaves its sources as sources for the next.
  const int rows = 64 + 8 * radius;
  std::vector<std::int16_t> distances;
  for (int first = 0; first < costmap.height; first += rows) {
    const CellBox band =
        CellBox{{0, first}, costmap.width, rows}.grown(radius).clipped(costmap.box());
    find_column_distances(costmap, band, options.inflate_around_unknown,
                          static_cast<std::int16_t>(radius + 1), distances);
    for (int y = first; y < std::min(first + rows, costmap.height); ++y) {
      inflater.inflate(std::span(distances).subspan(band.index_of({0, y}), costmap.width),
                       costmap.row(y));
    }
  }
}

}  // namespace trajudge::critics
