#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <optional>
#include <vector>

#include "critics/dwb/window.hpp"

namespace trajudge::critics {

/// For each cell of a window, one word that tells which of the 8 × 8 cells from there on are
/// lethal or unknown. Bit 8·y + x stands for the cell at (x, y) from the corner.
class BlockedTiles {
 public:
  static constexpr int side = 8;

  void mark(const Costmap& map, const ReachableWindow& window) {
    const CellBox box = box_ = window.box;
    const std::ptrdiff_t stride = stride_ = std::max(stride_, box.width);
    window.fill(tiles_, stride * (box.height + 1), std::uint64_t{0});
    for (int y = box.end().y - 1; y >= box.first.y; --y) {
      const std::uint8_t* costs = map.row(y) + box.first.x;
      std::uint64_t* row = &tiles_[index_of({box.first.x, y})];
      std::uint8_t bits = 0;
      for (int x = box.width - 1; x >= 0; --x) {
        bits = static_cast<std::uint8_t>(2 * bits + (costs[x] >= lethal_cost ? 1 : 0));
        row[x] = row[x + stride] << 8U | bits;
      }
    }
  }

  const CellBox& box() const { return box_; }
  const std::uint64_t* data() const { return tiles_.data(); }

  /// From row to row. It only grows, so that tables of offsets seldom need to change.
  int stride() const { return stride_; }
  int index_of(Cell cell) const {
    return (cell.y - box_.first.y) * stride_ + (cell.x - box_.first.x);
  }

  /// A blocked cell for which `is_wanted` holds. It tries all of `area` that has its centre in
  /// `bounds`, which is in cells, and some cells beyond.
  template <class Predicate>
  std::optional<Cell> find(CellBox area, const Box2& bounds, const Predicate& is_wanted) const {
    area = area.clipped(box_);
    for (int y = area.first.y; y < area.end().y; y += side) {
      for (int x = area.first.x; x < area.end().x; x += side) {
        std::uint64_t bits = tiles_[index_of({x, y})];
        if (bits != 0) bits &= cells_within(bounds, {x, y});
        for (; bits != 0; bits &= bits - 1) {
          const Cell cell{x + std::countr_zero(bits) % side, y + std::countr_zero(bits) / side};
          if (is_wanted(cell)) return cell;
        }
      }
    }
    return std::nullopt;
  }

 private:
  /// The bits of the tile at `corner` whose centres are in `bounds`, or very nearly.
  static std::uint64_t cells_within(const Box2& bounds, Cell corner);

  CellBox box_;
  int stride_ = 0;
  std::vector<std::uint64_t> tiles_;
};

}  // namespace trajudge::critics
