// A* with whole-number costs, so that a ring of buckets can stand in for the priority queue.

#include "trajudge/critics/global_path.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

namespace trajudge::critics {
namespace {

/// The four straight moves, then the diagonal ones.
constexpr std::array<Cell, 8> moves{
    {{1, 0}, {0, 1}, {-1, 0}, {0, -1}, {1, 1}, {-1, 1}, {-1, -1}, {1, -1}}};

/// Five times the documented cost. A diagonal is 1.416 long, so a free one costs exactly 354.
constexpr std::uint64_t step_cost(std::size_t move, std::uint8_t cost) {
  const std::uint64_t straight = 250 + 4 * cost;
  return move < 4 ? straight : straight * 354 / 250;
}

/// The cost of the way on a free map.
std::uint64_t least_cost(Cell from, Cell to) {
  const auto [diagonal, all] = std::minmax({std::abs(to.x - from.x), std::abs(to.y - from.y)});
  return diagonal * step_cost(4, 0) + (all - diagonal) * step_cost(0, 0);
}

/// One step raises an estimate by less than this.
constexpr std::size_t ring_size = 4096;
static_assert(step_cost(4, inscribed_cost) + step_cost(4, 0) < ring_size);

/// What is known of a cell, in one byte: a move's number once it is settled.
constexpr std::uint8_t unsettled = 0xFF;

class Search {
 public:
  Search(const Costmap& costmap, Cell goal)
      : costmap_(costmap), goal_(goal), arrival_(costmap, unsettled), ring_(ring_size) {}

  std::vector<Cell> from(Cell start) {
    std::uint64_t estimate = least_cost(start, goal_);
    push(start, 0, estimate);
    for (; waiting_ > 0 && arrival_[goal_] == unsettled; ++estimate) {
      std::vector<Entry>& bucket = ring_[estimate % ring_size];
      while (!bucket.empty() && arrival_[goal_] == unsettled) {
        const Entry entry = bucket.back();
        bucket.pop_back();
        --waiting_;
        if (arrival_[entry.cell] == unsettled) settle(entry, estimate);
      }
    }
    if (arrival_[goal_] == unsettled) return {};
    std::vector<Cell> path{goal_};
    while (path.back() != start) {
      const Cell move = moves[arrival_[path.back()]];
      path.push_back({path.back().x - move.x, path.back().y - move.y});
    }
    std::ranges::reverse(path);
    return path;
  }

 private:
  struct Entry {
    Cell cell;
    std::uint8_t move;
  };

  void push(Cell cell, std::size_t move, std::uint64_t estimate) {
    ring_[estimate % ring_size].push_back({cell, static_cast<std::uint8_t>(move)});
    ++waiting_;
  }

  void settle(const Entry& entry, std::uint64_t estimate) {
    const Cell cell = entry.cell;
    arrival_[cell] = entry.move;
    const std::uint64_t so_far = estimate - least_cost(cell, goal_);
    for (std::size_t move = 0; move < moves.size(); ++move) {
      const Cell next{cell.x + moves[move].x, cell.y + moves[move].y};
      if (!is_open(next) || arrival_[next] != unsettled) continue;
      // A diagonal step may not squeeze between two closed cells.
      if (move >= 4 && !is_open({next.x, cell.y}) && !is_open({cell.x, next.y})) continue;
      push(next, move, so_far + step_cost(move, costmap_[next]) + least_cost(next, goal_));
    }
  }

  bool is_open(Cell cell) const {
    return costmap_.box().contains(cell) && costmap_[cell] < inscribed_cost;
  }

  const Costmap& costmap_;
  Cell goal_;
  Grid<std::uint8_t> arrival_;
  std::vector<std::vector<Entry>> ring_;
  std::size_t waiting_ = 0;
};

/// Calls `visit` on the line from the centre of `from` to that of `to`, once for each row or column
/// that it enters.
template <class Visit>
void walk_line(const GridFrame& map, Cell from, Cell to, const Visit& visit) {
  const int steps = std::max(std::abs(to.x - from.x), std::abs(to.y - from.y));
  const Point2 start = map.centre_of(from);
  const Point2 whole = map.centre_of(to) - start;
  for (int k = 1; k <= steps; ++k) visit(start + (1.0 * k / steps) * whole);
}

bool is_shortcut(const Costmap& costmap, std::span<const Cell> stretch) {
  std::int64_t saved = 0;
  bool open = true;
  for (const Cell cell : stretch.subspan(1)) saved += costmap[cell];
  walk_line(costmap, stretch.front(), stretch.back(), [&](Point2 point) {
    const std::uint8_t cost = costmap[*costmap.cell_at(point)];
    saved -= cost;
    open = open && cost < inscribed_cost;
  });
  return open && saved >= 0;
}

}  // namespace

Polyline straightened(const Costmap& costmap, std::span<const Cell> path) {
  if (path.empty()) return {};
  Polyline points{costmap.centre_of(path.front())};
  while (path.size() > 1) {
    // The stride doubles while the line holds, and then halves.
    std::size_t end = 1;
    bool growing = true;
    for (std::size_t stride = 1; stride > 0; stride = growing ? 2 * stride : stride / 2) {
      const bool holds =
          end + stride < path.size() && is_shortcut(costmap, path.first(end + stride + 1));
      if (holds) end += stride;
      growing = growing && holds;
    }
    walk_line(costmap, path.front(), path[end], [&](Point2 point) { points.push_back(point); });
    path = path.subspan(end);
  }
  return points;
}

std::vector<Cell> find_path(const Costmap& costmap, Cell start, Cell goal) {
  if (!costmap.box().contains(start) || !costmap.box().contains(goal)) return {};
  return Search(costmap, goal).from(start);
}

}  // namespace trajudge::critics
