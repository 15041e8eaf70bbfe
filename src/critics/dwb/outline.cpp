#include "critics/dwb/outline.hpp"

#include <algorithm>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "critics/dwb/outline.cpp"
#include <hwy/foreach_target.h>
// This must follow foreach_target.h.
#include "geometry/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace trajudge::HWY_NAMESPACE {
namespace {

/// One candidate a lane. Vectors without a wanted candidate are left out.
void place_vertices(const GridFrame& map, const CellBox& tiles, int key_width,
                    const critics::TrajectoryBatch& batch, std::size_t pose, std::uint32_t wanted,
                    std::span<critics::Outline::Vertex> vertices) {
  constexpr std::size_t lanes = lanes_of<Doubles>;
  constexpr std::uint32_t lane_bits = (1U << lanes) - 1;
  const Doubles d;
  const hn::Rebind<std::int32_t, Doubles> whole;
  const auto origin_x = hn::Set(d, map.origin.x);
  const auto origin_y = hn::Set(d, map.origin.y);
  const auto side = hn::Set(d, map.resolution);
  const auto first_x = hn::Set(d, tiles.first.x);
  const auto first_y = hn::Set(d, tiles.first.y);
  const auto width = hn::Set(d, tiles.width);
  const auto height = hn::Set(d, tiles.height);
  const auto map_width = hn::Set(d, map.width);
  const double cos = batch.cos_yaw[pose];
  const double sin = batch.sin_yaw[pose];
  const double* xs = &batch.x[pose * batch.stride];
  const double* ys = &batch.y[pose * batch.stride];
  for (critics::Outline::Vertex& vertex : vertices) {
    const auto [a, b] = vertex.on_robot;
    std::uint32_t on_map = 0;
    for (std::uint32_t rest = wanted; rest != 0;) {
      const std::size_t i = std::countr_zero(rest) / lanes * lanes;
      rest &= ~(lane_bits << i);
      const auto x = hn::LoadU(d, xs + i) + hn::Set(d, a * cos) - hn::Set(d, b * sin);
      const auto y = hn::LoadU(d, ys + i) + hn::Set(d, a * sin) + hn::Set(d, b * cos);
      const auto column = hn::Floor((x - origin_x) / side);
      const auto row = hn::Floor((y - origin_y) / side);
      const auto u = column - first_x;
      const auto v = row - first_y;
      const auto inside =
          hn::And(hn::And(u >= hn::Zero(d), u < width), hn::And(v >= hn::Zero(d), v < height));
      on_map |= std::uint32_t{mask_bits(d, inside)} << i;
      hn::StoreU(hn::DemoteTo(whole, hn::MulAdd(row, map_width, column)), whole, &vertex.in_map[i]);
      hn::StoreU(hn::DemoteTo(whole, hn::MulAdd(v, width, u)), whole, &vertex.in_tiles[i]);
      hn::StoreU(hn::DemoteTo(whole, hn::MulAdd(v, hn::Set(d, key_width), u)), whole,
                 &vertex.key[i]);
    }
    vertex.off_map = {wanted & ~on_map};
  }
}

}  // namespace
}  // namespace trajudge::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace trajudge {

HWY_EXPORT(place_vertices);

namespace critics {
namespace {

/// Nav2's cells from (0, 0) to `to`.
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

}  // namespace

Outline::Outline(const Footprint& footprint, const GridFrame& map) {
  std::vector<double> lengths;
  Point2 before = footprint.vertices().back();
  for (const Point2 vertex : footprint.vertices()) {
    vertices_.push_back({vertex});
    lengths.push_back(norm(vertex - before) / map.resolution);
    before = vertex;
  }

  // Rounding both ends to cells changes a length by less than √2.
  constexpr double rounding = 1.5;
  line_ends_ = CellBox{{}, 1, 1}.grown(static_cast<int>(std::ranges::max(lengths) + rounding));
  lines_.resize(line_ends_.size());
  for (std::size_t i = 0; i < lines_.size(); ++i) {
    const Cell to = line_ends_.cell_of(i);
    const double length = norm({1.0 * to.x, 1.0 * to.y});
    const auto may_give_it = [&](double edge) { return std::abs(edge - length) < rounding; };
    if (std::ranges::any_of(lengths, may_give_it)) lines_[i] = add_line(to, map.width);
  }
}

Outline::Line Outline::add_line(Cell to, int map_width) {
  Line line{.first = static_cast<std::uint32_t>(offsets_.size()),
            .first_piece = static_cast<std::uint32_t>(pieces_.size())};
  const std::vector<Cell> cells = line_cells(to);
  for (std::size_t k = 0; k < cells.size(); ++k) {
    const Cell cell = cells[k];
    offsets_.push_back(cell.y * map_width + cell.x);
    if (k % BlockedTiles::side == 0) {
      const Cell last = cells[std::min(k + BlockedTiles::side, cells.size()) - 1];
      pieces_.push_back({.corner = {std::min(cell.x, last.x), std::min(cell.y, last.y)}});
    }
    const CellBox tile{pieces_.back().corner, BlockedTiles::side, BlockedTiles::side};
    pieces_.back().bits |= std::uint64_t{1} << tile.index_of(cell);
  }
  while (offsets_.size() % 4 != 0) offsets_.push_back(offsets_.back());
  line.end = static_cast<std::uint32_t>(offsets_.size());
  line.end_piece = static_cast<std::uint32_t>(pieces_.size());
  return line;
}

void Outline::place(const GridFrame& map, const BlockedTiles& tiles, const TrajectoryBatch& batch,
                    std::size_t pose, CandidateSet candidates) {
  HWY_DYNAMIC_DISPATCH(place_vertices)(map, tiles.box(), line_ends_.width, batch, pose,
                                       candidates.bits, vertices_);
}

CandidateSet Outline::touching(const BlockedTiles& tiles, CandidateSet candidates) const {
  CandidateSet found;
  for (const Vertex& vertex : vertices_) found.bits |= (vertex.off_map & candidates).bits;
  const CandidateSet on_map{candidates.bits & ~found.bits};
  const std::ptrdiff_t width = tiles.box().width;
  for (const Vertex& from : vertices_) {
    const Vertex& to = after(from);
    for (const std::size_t i : on_map) {
      const Line& edge = line(from, to, i);
      const std::uint64_t* start = tiles.data() + from.in_tiles[i];
      std::uint64_t hits = 0;
      for (std::size_t p = edge.first_piece; p < edge.end_piece; ++p) {
        hits |= start[pieces_[p].corner.y * width + pieces_[p].corner.x] & pieces_[p].bits;
      }
      if (hits != 0) found.add(i);
    }
  }
  return found;
}

Outline::Contact Outline::contact(const Costmap& map, std::size_t candidate) const {
  for (const Vertex& from : vertices_) {
    const Vertex& to = after(from);
    if (from.off_map.contains(candidate) || to.off_map.contains(candidate)) break;
    const Line& edge = line(from, to, candidate);
    for (std::size_t k = edge.first; k < edge.end; ++k) {
      const int cell = from.in_map[candidate] + offsets_[k];
      if (map.cells[cell] < lethal_cost) continue;
      return {map.cells[cell] == lethal_cost ? "obstacle" : "unknown", map.box().cell_of(cell)};
    }
  }
  return {"footprint_off_map"};
}

int Outline::cost(const Costmap& map, std::size_t candidate) const {
  int highest = 0;
  for (const Vertex& from : vertices_) {
    const Line& edge = line(from, after(from), candidate);
    const std::uint8_t* start = &map.cells[from.in_map[candidate]];
    for (const std::int32_t* at = &offsets_[edge.first]; at != offsets_.data() + edge.end;
         at += 4) {
      const int one = std::max(start[at[0]], start[at[1]]);
      const int other = std::max(start[at[2]], start[at[3]]);
      highest = std::max({highest, one, other});
    }
  }
  return highest;
}

}  // namespace critics
}  // namespace trajudge
#endif
