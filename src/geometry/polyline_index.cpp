// Builds the tables that polyline_search.cpp reads.
#include "trajudge/geometry/polyline_index.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "trajudge/base/error.hpp"

namespace trajudge {
namespace {

constexpr std::size_t block_size = PolylineIndex::Tables::block_size;
constexpr float infinity = std::numeric_limits<float>::infinity();

/// A path that backs up over itself is equally near on both legs but for rounding. Each reversal
/// puts what follows this much further away, in metres, so that the earlier leg is always taken.
constexpr float handicap_per_reversal = 5e-5F;
constexpr float max_handicap = 4 * handicap_per_reversal;

/// The tables are based on the nearest node of a grid this wide, in metres, so they are refilled
/// only now and then as the origin moves.
constexpr double base_grid = 128;

std::size_t blocks_for(std::size_t count) { return (count + block_size - 1) / block_size; }

void check_range(std::span<const Polyline> pieces) {
  constexpr double limit = PolylineIndex::max_coordinate;
  for (const Polyline& piece : pieces) {
    for (const Point2 vertex : piece) {
      if (std::abs(vertex.x) <= limit && std::abs(vertex.y) <= limit) continue;
      throw Error(
          fmt::format("the vertex ({}, {}) is not a position: coordinates must be finite "
                      "and within {:g} m",
                      vertex.x, vertex.y, limit));
    }
  }
}

}  // namespace

void PolylineIndex::reserve(std::size_t vertices) {
  const std::size_t blocks = blocks_for(vertices);
  segments_.reserve(vertices);
  boxes_.reserve(blocks);
  tables_.blocks.reserve(blocks);
  tables_.boxes.reserve(blocks_for(blocks));
  tables_.found.reserve(blocks * block_size);
}

void PolylineIndex::assign(std::span<const Polyline> pieces) {
  check_range(pieces);
  segments_.clear();
  for (const Polyline& piece : pieces) add_piece(piece);
  boxes_.clear();
  for (std::size_t first = 0; first < segments_.size(); first += block_size) {
    const std::size_t count = std::min(block_size, segments_.size() - first);
    boxes_.push_back(box_around(std::span(segments_).subspan(first, count)));
  }
  tables_.blocks.resize(boxes_.size());
  tables_.boxes.resize(blocks_for(boxes_.size()));
  tables_.found.resize(boxes_.size() * block_size);
  base_ = {NAN, NAN};
}

void PolylineIndex::add_piece(const Polyline& piece) {
  if (piece.empty()) return;
  const std::size_t first = segments_.size();
  double arc_length = empty() ? 0 : segments_.back().arc_length + segments_.back().length;
  float handicap = 0;
  Point2 start = piece.front();
  Point2 heading;
  for (const Point2 end : piece) {
    const double length = norm(end - start);
    if (length == 0) continue;
    const Point2 direction = (1 / length) * (end - start);
    if (dot(direction, heading) < 0) {
      handicap = std::min(handicap + handicap_per_reversal, max_handicap);
    }
    segments_.push_back({start, direction, length, arc_length, handicap, false, false});
    arc_length += length;
    start = end;
    heading = direction;
  }
  if (segments_.size() == first) {  // A single point has no line to extend.
    segments_.push_back({start, {1, 0}, 0, arc_length, 0, false, false});
    return;
  }
  segments_[first].open_start = true;
  segments_.back().open_end = true;
}

PolylineIndex::Box PolylineIndex::box_around(std::span<const Segment> segments) {
  const auto end_of = [](const Segment& segment) {
    return segment.start + segment.length * segment.direction;
  };
  const Point2 start = segments.front().start;
  const Point2 chord = end_of(segments.back()) - start;
  const double length = norm(chord);
  const Point2 direction = length > 0 ? (1 / length) * chord : Point2{1, 0};
  Point2 low;
  Point2 high;
  const auto include = [&](Point2 vertex) {
    const Point2 local{dot(direction, vertex - start), cross(direction, vertex - start)};
    low = {std::min(low.x, local.x), std::min(low.y, local.y)};
    high = {std::max(high.x, local.x), std::max(high.y, local.y)};
  };
  for (const Segment& segment : segments) {
    if (segment.open_start || segment.length == 0) include(segment.start);
    include(end_of(segment));
  }
  const Point2 middle = 0.5 * (low + high);
  const Point2 left{-direction.y, direction.x};
  return {start + middle.x * direction + middle.y * left, direction, high.x - middle.x,
          high.y - middle.y};
}

void PolylineIndex::set_origin(Point2 origin) {
  const Point2 base{base_grid * std::round(origin.x / base_grid),
                    base_grid * std::round(origin.y / base_grid)};
  if (base != base_) fill_tables(base);
  base_ = base;
  tables_.origin_x = static_cast<float>(origin.x - base.x);
  tables_.origin_y = static_cast<float>(origin.y - base.y);
}

// Spare lanes at the end of a table repeat its last entry, which then loses every tie.
void PolylineIndex::fill_tables(Point2 base) {
  for (std::size_t i = 0; i < tables_.found.size(); ++i) {
    const Segment& segment = segments_[std::min(i, segments_.size() - 1)];
    const double along = dot(segment.direction, segment.start - base);
    Tables::Block& block = tables_.blocks[i / block_size];
    Tables::Found& found = tables_.found[i];
    const std::size_t lane = i % block_size;
    block.ux[lane] = found.ux = static_cast<float>(segment.direction.x);
    block.uy[lane] = found.uy = static_cast<float>(segment.direction.y);
    block.across[lane] = found.across =
        static_cast<float>(cross(segment.direction, segment.start - base));
    block.from[lane] = found.from = static_cast<float>(along);
    block.to[lane] = found.to = static_cast<float>(along + segment.length);
    block.handicap[lane] = segment.handicap;
    found.arc_length_at_zero = static_cast<float>(segment.arc_length - along);
    found.open_from = segment.open_start ? -infinity : found.from;
    found.open_to = segment.open_end ? infinity : found.to;
  }
  for (std::size_t i = 0; i < tables_.boxes.size() * block_size; ++i) {
    const Box& box = boxes_[std::min(i, boxes_.size() - 1)];
    const double along = dot(box.direction, box.centre - base);
    const double across = cross(box.direction, box.centre - base);
    // A few roundings of a float of this size, so that a box never excludes its own segments.
    const double slack = 5e-7 * (std::abs(along) + std::abs(across) + box.half_length + base_grid);
    Tables::Boxes& boxes = tables_.boxes[i / block_size];
    const std::size_t lane = i % block_size;
    boxes.ux[lane] = static_cast<float>(box.direction.x);
    boxes.uy[lane] = static_cast<float>(box.direction.y);
    boxes.along[lane] = static_cast<float>(along);
    boxes.across[lane] = static_cast<float>(across);
    boxes.half_length[lane] = static_cast<float>(box.half_length + slack);
    boxes.half_width[lane] = static_cast<float>(box.half_width + slack);
  }
}

}  // namespace trajudge
