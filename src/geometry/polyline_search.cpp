// The nearest-point search, in three steps:
//  1. For a few hundred queries together, list the blocks of segments that could be nearest to any.
//  2. With queries in the lanes, bound the distance to each listed block by its box.
//  3. With segments in the lanes, search each query's most promising block, and then those others
//     that their bounds do not rule out.
// Each step runs over all the queries before the next begins, which keeps the CPU's pipelines full.
#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <limits>
#include <utility>

#include "trajudge/geometry/polyline_index.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "geometry/polyline_search.cpp"
#include <hwy/foreach_target.h>

#include "geometry/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace trajudge::HWY_NAMESPACE {
namespace {

using Tables = PolylineIndex::Tables;
using Ints = hn::RebindToSigned<Floats>;
using FloatVector = hn::Vec<Floats>;
using IntVector = hn::Vec<Ints>;

constexpr Floats df;
constexpr Ints di;
constexpr std::size_t lanes = lanes_of<Floats>;
constexpr std::int32_t block_size = Tables::block_size;
constexpr std::size_t max_queries = 256;

constexpr std::size_t max_listed = 256;

// A key is the bits of a squared distance, which order as integers, with an index in the lowest.
// One minimum then finds both, and the lowest index wins a tie.
constexpr std::int32_t segment_bits = block_size - 1;
constexpr std::int32_t no_key = std::numeric_limits<std::int32_t>::max();

HWY_INLINE IntVector make_keys(FloatVector squared, std::int32_t index_bits, IntVector index) {
  return hn::OrAnd(index, hn::BitCast(di, squared), hn::Set(di, ~index_bits));
}

template <class T>
using PerQuery = std::array<T, max_queries>;

/// Queries in the tables' frame, padded to whole vectors, and the best that each has found.
struct alignas(32) Queries {
  PerQuery<float> x, y;
  PerQuery<std::int32_t> key;  ///< With all of `segment_bits` set.
  PerQuery<std::int32_t> segment;
  std::size_t count;
};

/// The keys of each query's three nearest boxes.
struct alignas(32) Bounds {
  PerQuery<std::int32_t> first, second, third;
  std::int32_t block_bits;
};

struct ListedBox {
  float ux, uy, along, across, half_length, half_width;
  float block;  ///< The bits of its index, which a float broadcast loads in one instruction.
};

/// A point's coordinates in the frame with the direction (ux, uy), less `along` and `across`.
HWY_INLINE VectorPair<Floats> in_frame(FloatVector x, FloatVector y, FloatVector ux, FloatVector uy,
                                       FloatVector along, FloatVector across) {
  return {hn::MulAdd(uy, y, hn::MulSub(ux, x, along)),
          hn::NegMulAdd(uy, x, hn::MulSub(ux, y, across))};
}

HWY_INLINE FloatVector squared_distance_to_box(VectorPair<Floats> from_centre,
                                               FloatVector half_length, FloatVector half_width) {
  const auto beyond = [](FloatVector coordinate, FloatVector half) HWY_ATTR {
    return hn::BitCast(df, hn::Max(hn::BitCast(di, hn::Abs(coordinate) - half), hn::Zero(di)));
  };
  return squared_norm(beyond(from_centre.first, half_length),
                      beyond(from_centre.second, half_width));
}

HWY_INLINE IntVector box_keys(const ListedBox& box, FloatVector x, FloatVector y,
                              std::int32_t block_bits) {
  const auto from_centre = in_frame(x, y, hn::Set(df, box.ux), hn::Set(df, box.uy),
                                    hn::Set(df, box.along), hn::Set(df, box.across));
  const auto squared = squared_distance_to_box(from_centre, hn::Set(df, box.half_length),
                                               hn::Set(df, box.half_width));
  return make_keys(squared, block_bits, hn::BitCast(di, hn::Set(df, box.block)));
}

/// Keys whose minimum is that of the block's nearest segment.
HWY_INLINE IntVector segment_keys(const Tables::Block& block, const Queries& queries,
                                  std::size_t query) {
  const auto x = hn::Set(df, queries.x[query]);
  const auto y = hn::Set(df, queries.y[query]);
  IntVector keys = hn::Set(di, no_key);
  for (std::int32_t i = 0; i < block_size; i += lanes) {
    const auto load = [&](const Tables::Column& column)
                          HWY_ATTR { return hn::Load(df, &column[i]); };
    const auto [along, across] =
        in_frame(x, y, load(block.ux), load(block.uy), hn::Zero(df), load(block.across));
    const auto beyond = along - hn::Clamp(along, load(block.from), load(block.to));
    const auto squared = squared_norm(beyond, hn::Abs(across) + load(block.handicap));
    const auto found = make_keys(squared, segment_bits, hn::Iota(di, 0) + hn::Set(di, i));
    keys = i == 0 ? found : hn::Min(keys, found);
  }
  return keys;
}

/// Step 2.
HWY_NOINLINE void bound_blocks(std::span<const ListedBox> list, const Queries& queries,
                               Bounds& bounds) {
  const std::int32_t block_bits = bounds.block_bits;
  for (std::size_t i = 0; i < queries.count; i += lanes) {
    const auto x = hn::Load(df, &queries.x[i]);
    const auto y = hn::Load(df, &queries.y[i]);
    IntVector first = box_keys(list.front(), x, y, block_bits);
    IntVector second = hn::Set(di, no_key & ~block_bits);
    IntVector third = second;
    HWY_UNROLL(3)
    for (const ListedBox& box : list.subspan(1)) {
      const auto key = box_keys(box, x, y, block_bits);
      third = hn::Min(third, hn::Max(second, key));
      second = hn::Min(second, hn::Max(first, key));
      first = hn::Min(first, key);
    }
    hn::Store(first, di, &bounds.first[i]);
    hn::Store(second, di, &bounds.second[i]);
    hn::Store(third, di, &bounds.third[i]);
  }
}

/// A bit for each query.
using QuerySet = std::array<std::uint64_t, max_queries / 64>;

/// Step 3 for the most promising blocks. Returns the queries that need more.
HWY_NOINLINE QuerySet search_first_blocks(const Tables& tables, const Bounds& bounds,
                                          Queries& queries) {
  const Tables::Block* blocks = tables.blocks.data();
  const std::int32_t block_bits = bounds.block_bits;
  const auto minimum = [](IntVector a, IntVector b) HWY_ATTR { return hn::Min(a, b); };
  QuerySet unsettled{};
  for (std::size_t i = 0; i < queries.count; i += lanes) {
    const auto keys_of_query = [&](std::size_t lane) HWY_ATTR {
      const auto block = static_cast<std::uint32_t>(bounds.first[i + lane] & block_bits);
      return segment_keys(blocks[block], queries, i + lane);
    };
    const auto found = reduce_each(di, keys_of_query, minimum);
    const auto block = hn::Load(di, &bounds.first[i]) & hn::Set(di, block_bits);
    const auto segment =
        hn::OrAnd(block * hn::Set(di, block_size), found, hn::Set(di, segment_bits));
    const auto known = hn::Load(di, &queries.key[i]);
    const auto key = hn::Min(known, found | hn::Set(di, segment_bits));
    const auto never = hn::Set(di, no_key);
    const auto if_found =
        hn::IfThenElse((found | hn::Set(di, segment_bits)) == key, segment, never);
    const auto if_known = hn::IfThenElse(known == key, hn::Load(di, &queries.segment[i]), never);
    hn::Store(hn::Min(if_found, if_known), di, &queries.segment[i]);
    hn::Store(key, di, &queries.key[i]);
    const auto settled = hn::Load(di, &bounds.second[i]) > (key | hn::Set(di, block_bits));
    unsettled[i / 64] |= std::uint64_t{mask_bits(di, hn::Not(settled))} << (i % 64);
  }
  return unsettled;
}

HWY_INLINE void search_block(const Tables& tables, std::int32_t block, std::size_t query,
                             Queries& queries) {
  const std::int32_t found =
      hn::GetLane(hn::MinOfLanes(di, segment_keys(tables.blocks[block], queries, query)));
  const auto order = [](std::int64_t key, std::int64_t segment) { return key << 32 | segment; };
  const std::int64_t best =
      std::min(order(found | segment_bits, block * block_size + (found & segment_bits)),
               order(queries.key[query], queries.segment[query]));
  queries.key[query] = static_cast<std::int32_t>(best >> 32);
  queries.segment[query] = static_cast<std::int32_t>(best);
}

HWY_INLINE void search_other_blocks(const Tables& tables, std::span<const ListedBox> list,
                                    const Bounds& bounds, std::size_t query, Queries& queries) {
  const auto may_be_nearer = [&](std::int32_t bound) {
    return bound <= (queries.key[query] | bounds.block_bits);
  };
  search_block(tables, bounds.second[query] & bounds.block_bits, query, queries);
  if (HWY_LIKELY(!may_be_nearer(bounds.third[query]))) return;
  const auto x = hn::Set(df, queries.x[query]);
  const auto y = hn::Set(df, queries.y[query]);
  for (const ListedBox& box : list) {
    const std::int32_t bound = hn::GetLane(box_keys(box, x, y, bounds.block_bits));
    if (bound >= bounds.third[query] && may_be_nearer(bound)) {
      search_block(tables, bound & bounds.block_bits, query, queries);
    }
  }
}

void search_listed(const Tables& tables, std::span<const ListedBox> list, Queries& queries) {
  Bounds bounds;
  bounds.block_bits = static_cast<std::int32_t>(std::bit_ceil(tables.blocks.size()) - 1);
  bound_blocks(list, queries, bounds);
  const QuerySet unsettled = search_first_blocks(tables, bounds, queries);
  for (std::size_t word = 0; word < unsettled.size(); ++word) {
    for (std::uint64_t rest = unsettled[word]; rest != 0; rest &= rest - 1) {
      search_other_blocks(tables, list, bounds, 64 * word + std::countr_zero(rest), queries);
    }
  }
}

struct Disc {
  float x, y, radius;
};

HWY_INLINE Disc disc_around(const Queries& queries) {
  const auto range = [&](const PerQuery<float>& column) HWY_ATTR {
    auto low = hn::LoadU(df, column.data());
    auto high = low;
    for (std::size_t i = lanes; i < queries.count; i += lanes) {
      low = hn::Min(low, hn::LoadU(df, &column[i]));
      high = hn::Max(high, hn::LoadU(df, &column[i]));
    }
    return std::pair(hn::GetLane(hn::MinOfLanes(df, low)), hn::GetLane(hn::MaxOfLanes(df, high)));
  };
  const auto [left, right] = range(queries.x);
  const auto [bottom, top] = range(queries.y);
  return {(left + right) / 2, (bottom + top) / 2,
          static_cast<float>(norm({right - left, top - bottom}) / 2)};
}

/// Calls `visit(first block, offset from the centres, half lengths, half widths)` for all boxes.
template <class Visit>
HWY_INLINE void for_each_box(const Tables& tables, Disc disc, const Visit& visit) {
  for (std::size_t first = 0; first < tables.blocks.size(); first += lanes) {
    const Tables::Boxes& boxes = tables.boxes[first / block_size];
    const auto load = [&](const Tables::Column& column)
                          HWY_ATTR { return hn::Load(df, &column[first % block_size]); };
    visit(first,
          in_frame(hn::Set(df, disc.x), hn::Set(df, disc.y), load(boxes.ux), load(boxes.uy),
                   load(boxes.along), load(boxes.across)),
          load(boxes.half_length), load(boxes.half_width));
  }
}

/// Some segment lies within this distance of the disc's centre.
HWY_INLINE float nearest_box(const Tables& tables, Disc disc) {
  auto least = hn::Set(df, std::numeric_limits<float>::max());
  for_each_box(tables, disc, [&](std::size_t, auto offset, auto length, auto width) HWY_ATTR {
    least = hn::Min(least,
                    squared_norm(hn::Abs(offset.first) + length, hn::Abs(offset.second) + width));
  });
  return std::sqrt(hn::GetLane(hn::MinOfLanes(df, least)));
}

HWY_INLINE float furthest_found(const Queries& queries) {
  auto most = hn::Zero(di);
  for (std::size_t i = 0; i < queries.count; i += lanes)
    most = hn::Max(most, hn::Load(di, &queries.key[i]));
  return std::sqrt(std::bit_cast<float>(hn::GetLane(hn::MaxOfLanes(di, most))));
}

/// Searches the blocks whose squared distance from the disc's centre is within [inner, outer).
HWY_NOINLINE void search_ring(const Tables& tables, Disc disc, float inner, float outer,
                              Queries& queries) {
  std::array<ListedBox, max_listed> list;
  std::size_t listed = 0;
  for_each_box(tables, disc, [&](std::size_t first, auto offset, auto length, auto width) HWY_ATTR {
    const auto squared = squared_distance_to_box(offset, length, width);
    const auto within = hn::And(squared >= hn::Set(df, inner), squared < hn::Set(df, outer));
    for (unsigned rest = mask_bits(df, within); rest != 0; rest &= rest - 1) {
      const std::size_t block = first + std::countr_zero(rest);
      if (block >= tables.blocks.size()) break;
      if (listed == max_listed)
        search_listed(tables, std::span(list).first(std::exchange(listed, 0)), queries);
      const Tables::Boxes& boxes = tables.boxes[block / block_size];
      const std::size_t i = block % block_size;
      list[listed++] = {boxes.ux[i],
                        boxes.uy[i],
                        boxes.along[i],
                        boxes.across[i],
                        boxes.half_length[i],
                        boxes.half_width[i],
                        std::bit_cast<float>(static_cast<std::int32_t>(block))};
    }
  });
  if (listed > 0) search_listed(tables, std::span(list).first(listed), queries);
}

/// Step 1. The blocks close by usually hold every answer; how far those are shows if others could.
void find_segments(const Tables& tables, Queries& queries) {
  const Disc disc = disc_around(queries);
  const auto squared_reach = [&](float beyond_disc) {
    const float reach = 1.001F * (disc.radius + beyond_disc) + 0.001F;  // With room for rounding.
    return reach * reach;
  };
  const float close_by = squared_reach(nearest_box(tables, disc));
  search_ring(tables, disc, 0, close_by, queries);
  const float needed = squared_reach(furthest_found(queries));
  if (needed > close_by) search_ring(tables, disc, close_by, needed, queries);
}

/// Writes `measure(field, along, across)` for each query, where `along` and `across` are in the
/// frame of its nearest segment and `field(pairs)` loads that segment's pair.
template <class Measure>
HWY_INLINE void measure_queries(const Tables& tables, std::span<const float> x,
                                std::span<const float> y, std::span<float> out,
                                const Measure& measure) {
  Queries queries;
  PerQuery<float> results;
  for (std::size_t first = 0; first < out.size(); first += max_queries) {
    const std::size_t count = std::min(max_queries, out.size() - first);
    queries.count = (count + lanes - 1) / lanes * lanes;
    for_each_vector(df, count, [&](auto d, std::size_t i) HWY_ATTR {
      hn::StoreU(hn::LoadU(d, &x[first + i]) + hn::Set(d, tables.origin_x), d, &queries.x[i]);
      hn::StoreU(hn::LoadU(d, &y[first + i]) + hn::Set(d, tables.origin_y), d, &queries.y[i]);
    });
    std::fill(queries.x.begin() + count, queries.x.begin() + queries.count, queries.x[0]);
    std::fill(queries.y.begin() + count, queries.y.begin() + queries.count, queries.y[0]);
    std::fill_n(queries.key.begin(), queries.count, no_key);
    std::fill_n(queries.segment.begin(), queries.count, 0);
    find_segments(tables, queries);

    PerQuery<std::int32_t> record;
    for (std::size_t i = 0; i < queries.count; i += lanes) {
      hn::StoreU(hn::ShiftLeft<1>(hn::Load(di, &queries.segment[i])), di, &record[i]);
    }
    for (std::size_t i = 0; i < queries.count; i += lanes) {
      const auto field = [&](const std::vector<float>& pairs)
                             HWY_ATTR { return load_pairs(df, pairs.data(), &record[i]); };
      const auto [ux, uy] = field(tables.direction);
      const auto [along, across] =
          in_frame(hn::LoadU(df, &queries.x[i]), hn::LoadU(df, &queries.y[i]), ux, uy, hn::Zero(df),
                   hn::Zero(df));
      hn::StoreU(measure(field, along, across), df, &results[i]);
    }
    std::copy_n(results.begin(), count, &out[first]);
  }
}

void measure_lateral_distances(const Tables& tables, std::span<const float> x,
                               std::span<const float> y, std::span<float> out) {
  measure_queries(tables, x, y, out, [&](const auto& field, auto along, auto across) HWY_ATTR {
    const auto [from, to] = field(tables.open_range);
    return hn::Sqrt(
        squared_norm(along - hn::Clamp(along, from, to), across - field(tables.offsets).first));
  });
}

void measure_arc_lengths(const Tables& tables, std::span<const float> x, std::span<const float> y,
                         std::span<float> out) {
  measure_queries(tables, x, y, out, [&](const auto& field, auto along, auto) HWY_ATTR {
    const auto [from, to] = field(tables.range);
    return hn::Clamp(along, from, to) + field(tables.offsets).second;
  });
}

}  // namespace
}  // namespace trajudge::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace trajudge {

HWY_EXPORT(measure_lateral_distances);
HWY_EXPORT(measure_arc_lengths);

void PolylineIndex::lateral_distances(std::span<const float> x, std::span<const float> y,
                                      std::span<float> distance) const {
  HWY_DYNAMIC_DISPATCH(measure_lateral_distances)(tables_, x, y, distance);
}

void PolylineIndex::arc_lengths(std::span<const float> x, std::span<const float> y,
                                std::span<float> arc_length) const {
  HWY_DYNAMIC_DISPATCH(measure_arc_lengths)(tables_, x, y, arc_length);
}

}  // namespace trajudge
#endif
