// A* with whole-number costs, so that a ring of buckets can stand in for the priority queue.

#include "trajudge/critics/global_path.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>
#include <utility>

#include "base/interruption.hpp"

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
  const int diagonal = std::min(std::abs(to.x - from.x), std::abs(to.y - from.y));
  const int all = std::max(std::abs(to.x - from.x), std::abs(to.y - from.y));
  return diagonal * step_cost(4, 0) + (all - diagonal) * step_cost(0, 0);
}

/// One step raises an estimate by less than this.
constexpr std::size_t ring_size = 4096;
static_assert(step_cost(4, inscribed_cost) + step_cost(4, 0) < ring_size);

/// What is known of a cell, in one byte: one of these, or a move's number once it is settled.
constexpr std::uint8_t unseen = 0xFF;
constexpr std::uint8_t queued = 0xFE;

/// A stack of steps for each estimate. They share one pool, so memory follows the search's front.
class Queue {
 public:
  struct Step {
    Cell cell;
    std::uint8_t move;
  };

  bool empty() const { return waiting_ == 0; }
  bool has(std::uint64_t estimate) const { return tops_[estimate % ring_size] != none; }

  void push(Step step, std::uint64_t estimate) {
    std::uint32_t& top = tops_[estimate % ring_size];
    if (top == none || pool_[top].size == Chunk::capacity) top = new_chunk(top);
    Chunk& chunk = pool_[top];
    chunk.steps[chunk.size++] = step;
    ++waiting_;
  }

  Step pop(std::uint64_t estimate) {
    std::uint32_t& top = tops_[estimate % ring_size];
    Chunk& chunk = pool_[top];
    if (--chunk.size == 0) free_.push_back(std::exchange(top, chunk.below));
    --waiting_;
    return chunk.steps[chunk.size];
  }

 private:
  static constexpr std::uint32_t none = ~0U;

  struct Chunk {
    static constexpr std::uint32_t capacity = 20;
    std::uint32_t below = none;
    std::uint32_t size = 0;
    std::array<Step, capacity> steps;
  };

  std::uint32_t new_chunk(std::uint32_t below) {
    if (free_.empty()) {
      free_.push_back(static_cast<std::uint32_t>(pool_.size()));
      pool_.emplace_back();
    }
    const std::uint32_t chunk = free_.back();
    free_.pop_back();
    pool_[chunk].below = below;
    return chunk;
  }

  std::vector<std::uint32_t> tops_ = std::vector(ring_size, none);
  std::vector<Chunk> pool_;
  std::vector<std::uint32_t> free_;
  std::size_t waiting_ = 0;
};

class Search {
 public:
  Search(const Costmap& costmap, Cell goal)
      : costmap_(costmap),
        goal_(goal),
        arrival_(costmap, unseen),
        estimates_(std::make_unique_for_overwrite<Estimates>(costmap.cells.size())) {}

  std::vector<Cell> from(Cell start) {
    std::uint64_t estimate = least_cost(start, goal_);
    queue_.push({start, 0}, estimate);
    for (; !queue_.empty() && !is_settled(goal_); ++estimate) {
      if (estimate % 256 == 0) allow_interruption();
      while (queue_.has(estimate) && !is_settled(goal_)) {
        const auto [cell, move] = queue_.pop(estimate);
        if (!is_settled(cell)) settle(cell, move, estimate);
      }
    }
    if (!is_settled(goal_)) return {};
    std::vector<Cell> path{goal_};
    while (path.back() != start) {
      const Cell move = moves[arrival_[path.back()]];
      path.push_back({path.back().x - move.x, path.back().y - move.y});
    }
    std::ranges::reverse(path);
    return path;
  }

 private:
  /// Not a vector, which would touch the memory of cells that the search never reaches.
  using Estimates = std::uint16_t[];  // NOLINT(modernize-avoid-c-arrays)

  bool is_settled(Cell cell) const { return arrival_[cell] < queued; }

  void settle(Cell cell, std::uint8_t arrival, std::uint64_t estimate) {
    // Copies, which the stores cannot alias.
    const CellBox box = costmap_.box();
    const Cell goal = goal_;
    const std::uint8_t* costs = &costmap_.cells[box.index_of(cell)];
    std::uint8_t* states = &arrival_[cell];
    std::uint16_t* estimates = &estimates_[box.index_of(cell)];

    *states = arrival;
    const std::uint64_t so_far = estimate - least_cost(cell, goal);
    const bool inner = box.grown(-1).contains(cell);
#pragma GCC unroll 8
    for (std::size_t move = 0; move < moves.size(); ++move) {
      const auto [dx, dy] = moves[move];
      const Cell next{cell.x + dx, cell.y + dy};
      const int offset = dy * box.width + dx;
      if (!inner && !box.contains(next)) continue;
      if (states[offset] < queued || costs[offset] >= inscribed_cost) continue;
      // A diagonal step may not squeeze between two closed cells.
      if (move >= 4 && std::min(costs[dx], costs[offset - dx]) >= inscribed_cost) continue;
      const std::uint64_t total = so_far + step_cost(move, costs[offset]) + least_cost(next, goal);
      // Estimates in the queue are so close that their low bits order them.
      if (states[offset] == queued && static_cast<std::int16_t>(total - estimates[offset]) > 0)
        continue;
      states[offset] = queued;
      estimates[offset] = static_cast<std::uint16_t>(total);
      queue_.push({next, static_cast<std::uint8_t>(move)}, total);
    }
  }

  const Costmap& costmap_;
  Cell goal_;
  Grid<std::uint8_t> arrival_;
  std::unique_ptr<Estimates> estimates_;  ///< The lowest of each queued cell.
  Queue queue_;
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
