#pragma once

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
    window.fill(tiles_, box.size() + box.width, std::uint64_t{0});
    for (int y = box.end().y - 1; y >= box.first.y; --y) {
      const std::uint8_t* costs = map.row(y) + box.first.x;
      std::uint64_t* row = &tiles_[box.index_of({box.first.x, y})];
      std::uint8_t bits = 0;
      for (int x = box.width - 1; x >= 0; --x) {
        bits = static_cast<std::uint8_t>(2 * bits + (costs[x] >= lethal_cost ? 1 : 0));
        row[x] = row[x + box.width] << 8U | bits;
      }
    }
  }

  const CellBox& box() const { return box_; }
  const std::uint64_t* data() const { return tiles_.data(); }

  /// A blocked cell for which `is_wanted` holds. It tries all of `area`, and some cells beyond.
  template <class Predicate>
  std::optional<Cell> find(CellBox area, const Predicate& is_wanted) const {
    area = area.clipped(box_);
    for (int y = area.first.y; y < area.end().y; y += side) {
      for (int x = area.first.x; x < area.end().x; x += side) {
        for (std::uint64_t bits = tiles_[box_.index_of({x, y})]; bits != 0; bits &= bits - 1) {
          const Cell cell{x + std::countr_zero(bits) % side, y + std::countr_zero(bits) / side};
          if (is_wanted(cell)) return cell;
        }
      }
    }
    return std::nullopt;
  }

 private:
  CellBox box_;
  std::vector<std::uint64_t> tiles_;
};

}  // namespace trajudge::critics
