#pragma once

#include <array>
#include <cstdint>
#include <numbers>
#include <vector>

#include "critics/dwb/window.hpp"

namespace trajudge::critics {

/// For each cell of a window, the headings (of 64) at which a robot anywhere in that cell may come
/// near an obstacle. It spares most poses the exact test of the footprint.
class HeadingMask {
 public:
  static constexpr int headings = 64;

  static unsigned heading_of(double yaw) {
    // The offset, of whole turns, makes the conversion round down.
    constexpr double sectors_per_radian = headings / (2 * std::numbers::pi);
    return static_cast<std::int64_t>(yaw * sectors_per_radian + (1U << 24U)) % headings;
  }

  HeadingMask() = default;

  /// "Near" is within `margin` cells of the filled footprint, from the centre of a cell.
  HeadingMask(const Footprint& footprint, double resolution, double margin);

  /// The obstacles are the cells with a cost from `lethal_cost` up to `highest_cost`.
  void mark(const Costmap& map, const ReachableWindow& window, std::uint8_t highest_cost);

  /// Makes all beyond the map an obstacle too.
  void mark_border(const GridFrame& map);

  /// `cell` is a number in the window, or −1, where every heading is near.
  std::uint64_t operator[](std::ptrdiff_t cell) const { return masks_[cell + 1]; }

 private:
  void stamp(Cell first, std::size_t level);

  int radius_ = 0;
  /// What a row of 1, 2, 4, 8 or 16 obstacles adds to the masks around it.
  std::array<std::vector<std::uint64_t>, 5> stamps_;
  CellBox box_;
  std::vector<std::uint64_t> masks_;
};

}  // namespace trajudge::critics
