#pragma once

#include <array>
#include <cstdint>
#include <utility>
#include <vector>

#include "critics/dwb/blocked_tiles.hpp"
#include "critics/dwb/corners.hpp"

namespace trajudge::critics {

/// Nav2's cells from (0, 0) to `to`.
std::vector<Cell> line_cells(Cell to);

/// The cells of a footprint's edges as Nav2 walks them, from a table of every line that they can
/// make. It serves costmaps of one width and resolution.
class Outline {
 public:
  /// No cell of the outline has its centre farther from the true edge, in cells.
  static constexpr double max_error = 1.21;

  Outline() = default;
  Outline(const Footprint& footprint, const GridFrame& map);

  /// Begins a cycle. Both must outlast it, and `tiles` must cover every outline.
  void prepare(const Costmap& map, const BlockedTiles& tiles);

  /// Places the outline at one pose of `candidates`, for the calls below.
  void place(const TrajectoryBatch& batch, std::size_t pose, CandidateSet candidates) {
    corners_.place(batch, pose, candidates);
  }

  /// Those of `candidates` that leave the map or meet a lethal or unknown cell.
  CandidateSet touching(CandidateSet candidates) const;

  /// The number of the first such cell, for a candidate that has one; −1 if it is off the map.
  int contact(std::size_t candidate) const;

  /// The highest cost under the outline, for a candidate that touches nothing.
  int cost(std::size_t candidate) const;

 private:
  /// Up to sixteen successive cells of a line, as bits of two tiles.
  struct alignas(32) Piece {
    std::array<std::uint64_t, 2> bits{};
    std::array<std::int32_t, 2> offsets{};  ///< Of the tiles, from that of the line's start.
    std::uint32_t next = 0;                 ///< The line's next piece, if it is not 0.
  };

  /// Its stretch of offsets_, padded to a multiple of four by repeating the last.
  struct Line {
    std::uint32_t first = 0;
    std::uint32_t end = 0;
  };

  void add_line(Cell to, int map_width);
  const Line& line(const Corners::Placed& corners, std::size_t edge) const;
  std::uint64_t hits(const Corners::Placed& corners, std::size_t edge) const;

  Corners corners_;
  CellBox line_ends_;
  std::vector<Line> lines_;
  std::vector<std::int32_t> offsets_;
  std::vector<Piece> pieces_;  ///< The first of each line, as in lines_, and then the others.
  std::vector<std::pair<std::uint32_t, Cell>> tile_corners_;  ///< By 2 · piece + half.
  int tile_stride_ = 0;

  const Costmap* map_ = nullptr;
  const std::uint64_t* tiles_ = nullptr;
  const Piece* first_pieces_ = nullptr;  ///< At that of the line to (0, 0).
};

}  // namespace trajudge::critics
