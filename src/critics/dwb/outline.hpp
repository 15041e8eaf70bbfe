#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "critics/dwb/blocked_tiles.hpp"

namespace trajudge::critics {

/// The cells of a footprint's edges as Nav2 walks them, from a table of every line that they can
/// make. It serves costmaps of one width and resolution.
class Outline {
 public:
  /// No cell of the outline has its centre farther from the true edge, in cells.
  static constexpr double max_error = 1.21;

  struct Contact {
    std::string_view reason;
    std::optional<Cell> cell;
  };

  Outline() = default;
  Outline(const Footprint& footprint, const GridFrame& map);

  /// Places the outline at one pose of `candidates`, for the calls below. `tiles` must cover it.
  void place(const GridFrame& map, const BlockedTiles& tiles, const TrajectoryBatch& batch,
             std::size_t pose, CandidateSet candidates);

  /// Those of `candidates` that leave the map or meet a lethal or unknown cell.
  CandidateSet touching(const BlockedTiles& tiles, CandidateSet candidates) const;

  /// The first such place, for a candidate that has one.
  Contact contact(const Costmap& map, std::size_t candidate) const;

  /// The highest cost under the outline, for a candidate that touches nothing.
  int cost(const Costmap& map, std::size_t candidate) const;

  /// Where a vertex lies for each candidate.
  struct Vertex {
    using Column = std::array<std::int32_t, TrajectoryBatch::capacity>;

    Point2 on_robot;
    Column in_map{};    ///< The number of its cell.
    Column in_tiles{};  ///< The same within the tiles' box.
    Column key{};       ///< The difference of two keys selects the line between them.
    CandidateSet off_map;
  };

 private:
  /// Up to eight successive cells of a line, as bits of the tile at `corner` from its start.
  struct Piece {
    std::uint64_t bits = 0;
    Cell corner;
  };

  /// Its stretch of offsets_, padded to a multiple of four by repeating the last, and of pieces_.
  struct Line {
    std::uint32_t first = 0;
    std::uint32_t end = 0;
    std::uint32_t first_piece = 0;
    std::uint32_t end_piece = 0;
  };

  Line add_line(Cell to, int map_width);

  const Line& line(const Vertex& from, const Vertex& to, std::size_t candidate) const {
    return lines_[lines_.size() / 2 + (to.key[candidate] - from.key[candidate])];
  }

  const Vertex& after(const Vertex& vertex) const {
    return &vertex == &vertices_.back() ? vertices_.front() : *(&vertex + 1);
  }

  std::vector<Vertex> vertices_;
  CellBox line_ends_;
  std::vector<Line> lines_;
  std::vector<std::int32_t> offsets_;
  std::vector<Piece> pieces_;
};

}  // namespace trajudge::critics
