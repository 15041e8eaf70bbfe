#include "critics/dwb/outline.hpp"

#include <algorithm>
#include <cmath>

namespace trajudge::critics {

std::vector<Cell> line_cells(Cell to) {
  const Cell sign{to.x < 0 ? -1 : 1, to.y < 0 ? -1 : 1};
  const bool x_is_long = std::abs(to.x) >= std::abs(to.y);
  const auto [across, steps] = std::minmax({std::abs(to.x), std::abs(to.y)});
  std::vector<Cell> cells(steps + 1);
  for (int k = 1; k <= steps; ++k) {
    const int aside = (steps / 2 + k * across) / steps;
    cells[k] = x_is_long ? Cell{sign.x * k, sign.y * aside} : Cell{sign.x * aside, sign.y * k};
  }
  return cells;
}

Outline::Outline(const Footprint& footprint, const GridFrame& map) {
  std::vector<double> lengths;
  Point2 before = footprint.vertices().back();
  for (const Point2 vertex : footprint.vertices()) {
    lengths.push_back(norm(vertex - before) / map.resolution);
    before = vertex;
  }

  // Rounding both ends to cells changes a length by less than √2.
  constexpr double rounding = 1.5;
  line_ends_ = CellBox{{}, 1, 1}.grown(static_cast<int>(std::ranges::max(lengths) + rounding));
  corners_ = Corners(footprint, map.resolution, line_ends_.width);
  lines_.resize(line_ends_.size());
  pieces_.resize(line_ends_.size());
  for (std::size_t i = 0; i < lines_.size(); ++i) {
    const Cell to = line_ends_.cell_of(i);
    const double length = norm({1.0 * to.x, 1.0 * to.y});
    const auto may_give_it = [&](double edge) { return std::abs(edge - length) < rounding; };
    if (std::ranges::any_of(lengths, may_give_it)) add_line(to, map.width);
  }
}

void Outline::add_line(Cell to, int map_width) {
  constexpr std::size_t side = BlockedTiles::side;
  auto piece = static_cast<std::uint32_t>(line_ends_.index_of(to));
  Line& line = lines_[piece];
  line.first = static_cast<std::uint32_t>(offsets_.size());
  const std::vector<Cell> cells = line_cells(to);
  for (std::size_t k = 0; k < cells.size(); ++k) {
    const Cell cell = cells[k];
    offsets_.push_back(cell.y * map_width + cell.x);
    if (k > 0 && k % (2 * side) == 0) {
      pieces_[piece].next = static_cast<std::uint32_t>(pieces_.size());
      piece = pieces_[piece].next;
      pieces_.emplace_back();
    }
    const std::size_t half = k / side % 2;
    if (k % side == 0) {
      const Cell last = cells[std::min(k + side, cells.size()) - 1];
      tile_corners_.emplace_back(std::size_t{2} * piece + half,
                                 Cell{std::min(cell.x, last.x), std::min(cell.y, last.y)});
    }
    const CellBox tile{tile_corners_.back().second, side, side};
    pieces_[piece].bits[half] |= std::uint64_t{1} << tile.index_of(cell);
  }
  while (offsets_.size() % 4 != 0) offsets_.push_back(offsets_.back());
  line.end = static_cast<std::uint32_t>(offsets_.size());
}

void Outline::prepare(const Costmap& map, const BlockedTiles& tiles) {
  map_ = &map;
  tiles_ = tiles.data();
  first_pieces_ = &pieces_[lines_.size() / 2];
  corners_.prepare(map, tiles);
  if (tiles.stride() == tile_stride_) return;
  tile_stride_ = tiles.stride();
  for (const auto& [half, corner] : tile_corners_)
    pieces_[half / 2].offsets[half % 2] = corner.y * tile_stride_ + corner.x;
}

inline const Outline::Line& Outline::line(const Corners::Placed& corners, std::size_t edge) const {
  return (lines_.data() + lines_.size() / 2)[corners.key[edge + 1] - corners.key[edge]];
}

inline std::uint64_t Outline::hits(const Corners::Placed& corners, std::size_t edge) const {
  const auto hits_of = [start = tiles_ + corners.in_tiles[edge]](const Piece* piece) {
    return (start[piece->offsets[0]] & piece->bits[0]) |
           (start[piece->offsets[1]] & piece->bits[1]);
  };
  const Piece* piece = first_pieces_ + (corners.key[edge + 1] - corners.key[edge]);
  std::uint64_t found = hits_of(piece);
  while (piece->next != 0) [[unlikely]] {
    piece = &pieces_[piece->next];
    found |= hits_of(piece);
  }
  return found;
}

CandidateSet Outline::touching(CandidateSet candidates) const {
  CandidateSet found = corners_.off_map() & candidates;
  for (const std::size_t i : CandidateSet{candidates.bits & ~found.bits}) {
    const Corners::Placed corners = corners_[i];
    std::uint64_t all = 0;
    for (std::size_t edge = 0; edge < corners_.size(); ++edge) all |= hits(corners, edge);
    found.bits |= (all != 0 ? 1U : 0U) << i;
  }
  return found;
}

int Outline::contact(std::size_t candidate) const {
  const Corners::Placed corners = corners_[candidate];
  for (std::size_t edge = 0; edge < corners_.size(); ++edge) {
    if (corners.in_map[edge] < 0 || corners.in_map[edge + 1] < 0) break;
    if (hits(corners, edge) == 0) continue;
    for (std::size_t k = line(corners, edge).first;; ++k) {
      const int cell = corners.in_map[edge] + offsets_[k];
      if (map_->cells[cell] >= lethal_cost) return cell;
    }
  }
  return -1;
}

int Outline::cost(std::size_t candidate) const {
  const Corners::Placed corners = corners_[candidate];
  int highest = 0;
  for (std::size_t edge = 0; edge < corners_.size(); ++edge) {
    const Line& cells = line(corners, edge);
    const std::uint8_t* start = &map_->cells[corners.in_map[edge]];
    for (const std::int32_t* at = &offsets_[cells.first]; at != offsets_.data() + cells.end;
         at += 4) {
      const int one = std::max<int>(start[at[0]], start[at[1]]);
      const int other = std::max<int>(start[at[2]], start[at[3]]);
      highest = std::max({highest, one, other});
    }
  }
  return highest;
}

}  // namespace trajudge::critics
