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

}  // namespace

std::vector<Cell> find_path(const Costmap& costmap, Cell start, Cell goal) {
  if (!costmap.box().contains(start) || !costmap.box().contains(goal)) return {};
  return Search(costmap, goal).from(start);
}

}  // namespace trajudge::critics
