// Builds the tables that polyline_search.cpp reads.
#include "trajudge/geometry/polyline_index.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "trajudge/base/error.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "geometry/polyline_index.cpp"
#include <hwy/foreach_target.h>

#include "geometry/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace trajudge::HWY_NAMESPACE {
namespace {

using Segments = PolylineIndex::Segments;
using Tables = PolylineIndex::Tables;

constexpr Doubles d;
constexpr hn::Rebind<float, Doubles> df;
constexpr std::size_t block_size = Tables::block_size;

/// Coordinates along the direction (ux, uy) and to the left of it.
HWY_INLINE VectorPair<Doubles> turned(hn::Vec<Doubles> x, hn::Vec<Doubles> y, hn::Vec<Doubles> ux,
                                      hn::Vec<Doubles> uy) {
  return {hn::MulAdd(ux, x, uy * y), hn::MulSub(ux, y, uy * x)};
}

/// Along the x axis for a step of no length.
HWY_INLINE VectorPair<Doubles> direction_of(hn::Vec<Doubles> x, hn::Vec<Doubles> y,
                                            hn::Vec<Doubles> length) {
  const auto is_point = length == hn::Zero(d);
  const auto inverse = hn::IfThenZeroElse(is_point, hn::Set(d, 1) / length);
  return {hn::IfThenElse(is_point, hn::Set(d, 1), inverse * x), inverse * y};
}

void fill_blocks(const Segments& segments, Point2 base, Tables& tables) {
  auto arc_length = hn::Zero(d);
  for (std::size_t i = 0; i < segments.x.size(); i += lanes_of<Doubles>) {
    const auto step_x = hn::LoadU(d, &segments.step_x[i]);
    const auto step_y = hn::LoadU(d, &segments.step_y[i]);
    const auto length = hn::Sqrt(squared_norm(step_x, step_y));
    const auto [ux, uy] = direction_of(step_x, step_y, length);
    const auto [along, across] = turned(hn::LoadU(d, &segments.x[i]) - hn::Set(d, base.x),
                                        hn::LoadU(d, &segments.y[i]) - hn::Set(d, base.y), ux, uy);
    const auto [lengths_so_far, all_lengths] = prefix_sums(d, length);
    const auto arc_length_at_zero = (arc_length + lengths_so_far) - (along + length);
    arc_length = arc_length + all_lengths;

    Tables::Block& block = tables.blocks[i / block_size];
    const auto store = [&](hn::Vec<Doubles> values, Tables::Column& column) HWY_ATTR {
      const auto floats = hn::DemoteTo(df, values);
      hn::StoreU(floats, df, &column[i % block_size]);
      return floats;
    };
    const auto from = store(along, block.from);
    const auto to = store(along + length, block.to);
    hn::StoreU(hn::LoadU(df, &segments.handicap[i]), df, &block.handicap[i % block_size]);
    hn::StoreInterleaved2(store(ux, block.ux), store(uy, block.uy), df, &tables.direction[2 * i]);
    hn::StoreInterleaved2(store(across, block.across), hn::DemoteTo(df, arc_length_at_zero), df,
                          &tables.offsets[2 * i]);
    hn::StoreInterleaved2(from, to, df, &tables.range[2 * i]);
  }
}

/// The least and the most of the coordinates that the vertices of a block have along and across
/// (ux, uy), from the block's first.
HWY_INLINE std::array<hn::Vec<Doubles>, 4> extents_of(const Segments& segments, std::size_t first,
                                                      hn::Vec<Doubles> ux, hn::Vec<Doubles> uy) {
  std::array extents{hn::Zero(d), hn::Zero(d), hn::Zero(d), hn::Zero(d)};
  const auto include = [&](hn::Vec<Doubles> x, hn::Vec<Doubles> y) HWY_ATTR {
    const auto [along, across] = turned(x, y, ux, uy);
    extents = {hn::Min(extents[0], along), hn::Max(extents[1], along), hn::Min(extents[2], across),
               hn::Max(extents[3], across)};
  };
  for (std::size_t i = first; i < first + block_size; i += lanes_of<Doubles>) {
    const auto x = hn::LoadU(d, &segments.x[i]) - hn::Set(d, segments.x[first]);
    const auto y = hn::LoadU(d, &segments.y[i]) - hn::Set(d, segments.y[first]);
    include(x, y);
    include(x + hn::LoadU(d, &segments.step_x[i]), y + hn::LoadU(d, &segments.step_y[i]));
  }
  return extents;
}

/// Each box lies along the chord of its block. `reach` bounds how far queries are from `base`.
void fill_boxes(const Segments& segments, Point2 base, double reach, Tables& tables) {
  constexpr std::size_t lanes = lanes_of<Doubles>;
  for (std::size_t box = 0; box < tables.boxes.size() * block_size; box += lanes) {
    // Spare lanes repeat the last box.
    const auto first_of = [&](std::size_t lane) {
      return std::min(box + lane, tables.blocks.size() - 1) * block_size;
    };
    const auto gather = [&](const std::vector<double>& column, std::size_t offset) HWY_ATTR {
      std::array<double, lanes> values;
      for (std::size_t lane = 0; lane < lanes; ++lane)
        values[lane] = column[first_of(lane) + offset];
      return hn::LoadU(d, values.data());
    };
    constexpr std::size_t last = block_size - 1;
    const auto x = gather(segments.x, 0);
    const auto y = gather(segments.y, 0);
    const auto chord_x = gather(segments.x, last) - x + gather(segments.step_x, last);
    const auto chord_y = gather(segments.y, last) - y + gather(segments.step_y, last);
    const auto [ux, uy] = direction_of(chord_x, chord_y, hn::Sqrt(squared_norm(chord_x, chord_y)));

    std::array<std::array<hn::Vec<Doubles>, 4>, lanes> extents;
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      extents[lane] = extents_of(segments, first_of(lane), hn::Set(d, to_array(d, ux)[lane]),
                                 hn::Set(d, to_array(d, uy)[lane]));
    }
    const auto centre_and_half = [&](std::size_t k, hn::Vec<Doubles> start) HWY_ATTR {
      const auto low = reduce_each(
          d, [&](std::size_t lane) HWY_ATTR { return extents[lane][k]; },
          [](auto a, auto b) HWY_ATTR { return hn::Min(a, b); });
      const auto high = reduce_each(
          d, [&](std::size_t lane) HWY_ATTR { return extents[lane][k + 1]; },
          [](auto a, auto b) HWY_ATTR { return hn::Max(a, b); });
      const auto half = hn::Set(d, 0.5) * (high - low);
      return VectorPair<Doubles>{start + low + half, half};
    };
    const auto start = turned(x - hn::Set(d, base.x), y - hn::Set(d, base.y), ux, uy);
    const auto [along, half_length] = centre_and_half(0, start.first);
    const auto [across, half_width] = centre_and_half(2, start.second);
    // A few roundings of a float of this size, so that a box never excludes its own segments.
    const auto slack =
        hn::Set(d, 5e-7) * (hn::Abs(along) + hn::Abs(across) + half_length + hn::Set(d, reach));

    Tables::Boxes& boxes = tables.boxes[box / block_size];
    const auto store = [&](hn::Vec<Doubles> values, Tables::Column& column) HWY_ATTR {
      hn::StoreU(hn::DemoteTo(df, values), df, &column[box % block_size]);
    };
    store(ux, boxes.ux);
    store(uy, boxes.uy);
    store(along, boxes.along);
    store(across, boxes.across);
    store(half_length + slack, boxes.half_length);
    store(half_width + slack, boxes.half_width);
  }
}

}  // namespace
}  // namespace trajudge::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace trajudge {
namespace {

HWY_EXPORT(fill_blocks);
HWY_EXPORT(fill_boxes);

constexpr std::size_t block_size = PolylineIndex::Tables::block_size;

/// A path that backs up over itself is equally near on both legs but for rounding. Each reversal
/// puts what follows this much further away, in metres, so that the earlier leg is always taken.
constexpr float handicap_per_reversal = 5e-5F;
constexpr float max_handicap = 4 * handicap_per_reversal;

/// The tables are based on the nearest node of a grid this wide, in metres, so they are refilled
/// only now and then as the origin moves.
constexpr double base_grid = 128;

std::size_t blocks_for(std::size_t count) { return (count + block_size - 1) / block_size; }

void check_range(const Polyline& piece) {
  constexpr double limit = PolylineIndex::max_coordinate;
  for (const Point2 vertex : piece) {
    if (std::abs(vertex.x) <= limit && std::abs(vertex.y) <= limit) continue;
    throw Error(fmt::format(
        "the vertex ({}, {}) is not a position: coordinates must be finite and within {:g} m",
        vertex.x, vertex.y, limit));
  }
}

/// Writes the segments of `piece` from `first` on, and returns where they end.
std::size_t add_piece(const Polyline& piece, std::size_t first, PolylineIndex::Segments& segments) {
  std::size_t count = first;
  float handicap = 0;
  Point2 start = piece.front();
  const auto add = [&](Point2 step) {
    segments.x[count] = start.x;
    segments.y[count] = start.y;
    segments.step_x[count] = step.x;
    segments.step_y[count] = step.y;
    segments.handicap[count++] = handicap;
  };
  Point2 heading;
  for (const Point2 end : piece) {
    const Point2 step = end - start;
    if (dot(step, heading) <= 0) [[unlikely]] {
      if (dot(step, step) == 0) continue;
      if (dot(step, heading) < 0)
        handicap = std::min(handicap + handicap_per_reversal, max_handicap);
    }
    add(step);
    start = end;
    heading = step;
  }
  if (count == first) {  // A single point has no line to extend.
    add({});
  } else {
    segments.open_ends.insert(segments.open_ends.end(), {2 * first, 2 * count - 1});
  }
  return count;
}

}  // namespace

void PolylineIndex::reserve(std::size_t vertices) {
  const std::size_t blocks = blocks_for(vertices);
  segments_.for_each_column([&](auto& column) { column.reserve(blocks * block_size); });
  segments_.open_ends.reserve(2);
  tables_.blocks.reserve(blocks);
  tables_.boxes.reserve(blocks_for(blocks));
  for (auto* pairs : {&tables_.direction, &tables_.offsets, &tables_.range, &tables_.open_range}) {
    pairs->reserve(2 * blocks * block_size);
  }
}

void PolylineIndex::assign(std::span<const Polyline> pieces) {
  std::size_t vertices = 0;
  for (const Polyline& piece : pieces) {
    check_range(piece);
    vertices += piece.size();
  }
  segments_.for_each_column([&](auto& column) { column.resize(vertices); });
  segments_.open_ends.clear();
  std::size_t count = 0;
  for (const Polyline& piece : pieces) {
    if (!piece.empty()) count = add_piece(piece, count, segments_);
  }
  const std::size_t blocks = blocks_for(count);
  // A repeated segment loses every tie.
  segments_.for_each_column([&](auto& column) {
    column.resize(blocks * block_size);
    for (std::size_t i = count; i < column.size(); ++i) column[i] = column[count - 1];
  });
  tables_.blocks.resize(blocks);
  tables_.boxes.resize(blocks_for(blocks));
  for (auto* pairs : {&tables_.direction, &tables_.offsets, &tables_.range}) {
    pairs->resize(2 * blocks * block_size);
  }
  base_ = {NAN, NAN};
}

void PolylineIndex::set_origin(Point2 origin) {
  const Point2 base{base_grid * std::round(origin.x / base_grid),
                    base_grid * std::round(origin.y / base_grid)};
  if (base != base_) {
    HWY_DYNAMIC_DISPATCH(fill_blocks)(segments_, base, tables_);
    HWY_DYNAMIC_DISPATCH(fill_boxes)(segments_, base, base_grid, tables_);
    tables_.open_range = tables_.range;
    constexpr float infinity = std::numeric_limits<float>::infinity();
    for (const std::size_t end : segments_.open_ends) {
      tables_.open_range[end] = end % 2 == 0 ? -infinity : infinity;
    }
  }
  base_ = base;
  tables_.origin_x = static_cast<float>(origin.x - base.x);
  tables_.origin_y = static_cast<float>(origin.y - base.y);
}

}  // namespace trajudge
#endif
