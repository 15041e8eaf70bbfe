#pragma once

#include <array>
#include <cstdint>
#include <numbers>
#include <span>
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
  static HeadingMask of_body(const Footprint& footprint, double resolution, double margin);

  /// "Near" is in a cell that Nav2's outline may have.
  static HeadingMask of_outline(const Footprint& footprint, double resolution);

  /// The obstacles are the cells with a cost from `lethal_cost` up to `highest_cost`.
  void mark(const Costmap& map, const ReachableWindow& window, std::uint8_t highest_cost);

  /// Makes all beyond the map an obstacle too.
  void mark_border(const GridFrame& map);

  /// `cell` is a number in the window, or −1, where every heading is near.
  std::uint64_t operator[](std::ptrdiff_t cell) const { return masks_[cell + 1]; }

  /// Which of `candidates` are `near` at each pose from `first_pose` on.
  void look_up(const TrajectoryBatch& batch, const PoseCells& cells, CandidateSet candidates,
               std::size_t first_pose, std::span<CandidateSet> near) const;

  /// Those of `candidates` that are near at `yaw`, in one row of PoseCells. It suits few
  /// candidates.
  CandidateSet near_among(CandidateSet candidates, const std::int32_t* cells, double yaw) const {
    const unsigned heading = heading_of(yaw);
    CandidateSet near;
    for (const std::size_t i : candidates) near.bits |= ((*this)[cells[i]] >> heading & 1U) << i;
    return near;
  }

 private:
  /// `single` has the masks around one obstacle, out to `radius`.
  HeadingMask(int radius, std::vector<std::uint64_t> single);

  void stamp(Cell first, std::size_t level);

  int radius_ = 0;
  /// What a row of 1, 2, 4, 8 or 16 obstacles adds to the masks around it.
  std::array<std::vector<std::uint64_t>, 5> stamps_;
  CellBox box_;
  std::vector<std::uint64_t> masks_;
};

}  // namespace trajudge::critics
