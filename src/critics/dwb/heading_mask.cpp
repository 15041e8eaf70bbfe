#include "critics/dwb/heading_mask.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "critics/dwb/outline.hpp"

namespace trajudge::critics {
namespace {

constexpr std::uint64_t all_headings = ~std::uint64_t{0};
constexpr double half_sector = std::numbers::pi / HeadingMask::headings;
constexpr double half_diagonal = 0.708;  // cells, rounded up

/// The headings at which an obstacle at `offset` from the robot is within `margin` of its body.
std::uint64_t near_headings(const Footprint& footprint, Point2 offset, double margin) {
  margin += norm(offset) * half_sector;
  if (norm(offset) > footprint.circumradius() + margin) return 0;
  const Point2 sector = unit_vector(2 * half_sector);
  std::uint64_t mask = 0;
  Point2 seen = unrotated(offset, unit_vector(half_sector));
  for (unsigned heading = 0; heading < HeadingMask::headings; ++heading) {
    if (footprint.contains(seen) || footprint.distance_to_outline(seen) <= margin) {
      mask |= std::uint64_t{1} << heading;
    }
    seen = unrotated(seen, sector);
  }
  return mask;
}

CellBox stamp_box(Cell first, int radius, std::size_t level) {
  return CellBox{first, static_cast<int>(1U << level), 1}.grown(radius);
}

/// The whole numbers of cells by which one point may lie beyond another, when the vector between
/// them is within `slack` of `arm`.
CellBox cell_steps(Point2 arm, double slack) {
  const auto floor = [](double value) { return static_cast<int>(std::floor(value)); };
  const Cell low{floor(arm.x - slack), floor(arm.y - slack)};
  return {low, floor(arm.x + slack) + 2 - low.x, floor(arm.y + slack) + 2 - low.y};
}

/// Calls `visit` on each cell, from the robot's, that the edge between the arms `from` and `to`
/// may have while they turn by up to `turn` either way.
template <class Visit>
void for_each_edge_cell(Point2 from, Point2 to, double turn, const Visit& visit) {
  const auto steps = [&](Point2 arm) { return cell_steps(arm, norm(arm) * turn + 1e-3); };
  const CellBox starts = steps(from);
  const CellBox lines = steps(to - from);
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const Cell line = lines.cell_of(i);
    CellBox ends = steps(to);
    ends.first = {ends.first.x - line.x, ends.first.y - line.y};
    const CellBox both = starts.clipped(ends);
    for (const Cell cell : line_cells(line)) {
      for (int y = both.first.y; y < both.end().y; ++y) {
        for (int x = both.first.x; x < both.end().x; ++x) visit(Cell{x + cell.x, y + cell.y});
      }
    }
  }
}

}  // namespace

HeadingMask HeadingMask::of_body(const Footprint& footprint, double resolution, double margin) {
  margin += half_diagonal;
  const int radius = static_cast<int>(footprint.circumradius() / resolution + margin) + 1;
  const CellBox box = stamp_box({}, radius, 0);
  std::vector<std::uint64_t> single(box.size());
  // A quarter turn of the robot's place is a quarter turn of its headings.
  for (int y = 0; y <= radius; ++y) {
    for (int x = 0; x <= radius; ++x) {
      std::uint64_t mask =
          near_headings(footprint, -resolution * Point2{1.0 * x, 1.0 * y}, margin * resolution);
      Cell robot{x, y};
      for (int quarter = 0; quarter < 4; ++quarter) {
        single[box.index_of(robot)] = mask;
        robot = {-robot.y, robot.x};
        mask = std::rotl(mask, headings / 4);
      }
    }
  }
  return {radius, std::move(single)};
}

HeadingMask HeadingMask::of_outline(const Footprint& footprint, double resolution) {
  const double reach = footprint.circumradius() / resolution;
  // In a part of a sector, no vertex moves over half a cell from where it is in the middle.
  const int parts = static_cast<int>(2 * reach * half_sector) + 1;
  const int radius = static_cast<int>(reach + 0.6) + 1;
  const CellBox box = stamp_box({}, radius, 0);
  std::vector<std::uint64_t> single(box.size());
  for (int part = 0; part < headings * parts; ++part) {
    const Point2 axis = (1 / resolution) * unit_vector((2 * part + 1) * half_sector / parts);
    const std::uint64_t heading = std::uint64_t{1} << static_cast<unsigned>(part / parts);
    Point2 from = footprint.vertices().back();
    for (const Point2 to : footprint.vertices()) {
      for_each_edge_cell(rotated(from, axis), rotated(to, axis), half_sector / parts,
                         [&](Cell cell) { single[box.index_of({-cell.x, -cell.y})] |= heading; });
      from = to;
    }
  }
  return {radius, std::move(single)};
}

HeadingMask::HeadingMask(int radius, std::vector<std::uint64_t> single)
    : radius_(radius), stamps_{std::move(single)} {
  for (std::size_t level = 1; level < stamps_.size(); ++level) {
    const CellBox half = stamp_box({}, radius_, level - 1);
    const CellBox whole = stamp_box({}, radius_, level);
    stamps_[level].resize(whole.size());
    for (std::size_t i = 0; i < half.size(); ++i) {
      const std::size_t at = whole.index_of(half.cell_of(i));
      stamps_[level][at] |= stamps_[level - 1][i];
      stamps_[level][at + (whole.width - half.width)] |= stamps_[level - 1][i];
    }
  }
}

void HeadingMask::stamp(Cell first, std::size_t level) {
  const CellBox whole = stamp_box(first, radius_, level);
  const CellBox part = whole.clipped(box_);
  for (int y = part.first.y; y < part.end().y; ++y) {
    const std::uint64_t* from = &stamps_[level][whole.index_of({part.first.x, y})];
    std::uint64_t* to = &masks_[box_.index_of({part.first.x, y}) + 1];
    for (int x = 0; x < part.width; ++x) to[x] |= from[x];
  }
}

void HeadingMask::mark(const Costmap& map, const ReachableWindow& window,
                       std::uint8_t highest_cost) {
  box_ = window.box;
  window.fill(masks_, box_.size() + 1, std::uint64_t{0});
  masks_[0] = all_headings;
  const auto is_obstacle = [=](std::uint8_t cost) {
    return cost >= lethal_cost && cost <= highest_cost;
  };
  const CellBox around = box_.grown(radius_).clipped(map.box());
  for (int y = around.first.y; y < around.end().y; ++y) {
    const std::uint8_t* row = map.row(y);
    const std::uint8_t* end = row + around.end().x;
    const std::uint8_t* run = std::find_if(row + around.first.x, end, is_obstacle);
    while (run != end) {
      const std::uint8_t* run_end = std::find_if_not(run, end, is_obstacle);
      const std::size_t level =
          std::min<std::size_t>(std::bit_width<std::size_t>(run_end - run), stamps_.size()) - 1;
      for (const std::ptrdiff_t length = std::ptrdiff_t{1} << level; run < run_end;) {
        run = std::min(run, run_end - length);
        stamp({static_cast<int>(run - row), y}, level);
        run += length;
      }
      run = std::find_if(run_end, end, is_obstacle);
    }
  }
}

void HeadingMask::mark_border(const GridFrame& map) {
  const CellBox inner = map.box().grown(-radius_).clipped(box_);
  if (inner.size() == box_.size()) return;
  for (int y = box_.first.y; y < box_.end().y; ++y) {
    for (int x = box_.first.x; x < box_.end().x; ++x) {
      if (!inner.contains({x, y})) masks_[box_.index_of({x, y}) + 1] = all_headings;
    }
  }
}

}  // namespace trajudge::critics
