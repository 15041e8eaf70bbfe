#include "critics/dwb/heading_mask.hpp"

#include <algorithm>
#include <bit>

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

}  // namespace

HeadingMask::HeadingMask(const Footprint& footprint, double resolution, double margin) {
  margin += half_diagonal;
  radius_ = static_cast<int>(footprint.circumradius() / resolution + margin) + 1;
  for (std::size_t level = 0; level < stamps_.size(); ++level) {
    stamps_[level].resize(stamp_box({}, radius_, level).size());
  }
  // A quarter turn of the robot's place is a quarter turn of its headings.
  const CellBox single = stamp_box({}, radius_, 0);
  for (int y = 0; y <= radius_; ++y) {
    for (int x = 0; x <= radius_; ++x) {
      std::uint64_t mask =
          near_headings(footprint, -resolution * Point2{1.0 * x, 1.0 * y}, margin * resolution);
      Cell robot{x, y};
      for (int quarter = 0; quarter < 4; ++quarter) {
        stamps_[0][single.index_of(robot)] = mask;
        robot = {-robot.y, robot.x};
        mask = std::rotl(mask, headings / 4);
      }
    }
  }
  for (std::size_t level = 1; level < stamps_.size(); ++level) {
    const CellBox half = stamp_box({}, radius_, level - 1);
    const CellBox whole = stamp_box({}, radius_, level);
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
