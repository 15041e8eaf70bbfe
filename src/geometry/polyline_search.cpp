// The nearest-point search, in three steps:
//  1. For a few hundred queries together, list the blocks of segments that could be nearest to any.
//  2. With queries in the lanes, bound the distance to each listed block by its box.
//  3. With segments in the lanes, search each query's two most promising blocks, and the others
//     only if the third's bound does not rule them out.
#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <limits>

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

// A key is the bits of a squared distance, which order as integers, with an index in the lowest.
// One minimum then finds both, and the lowest index wins a tie.
constexpr std::int32_t max_listed = 256;
constexpr std::int32_t box_bits = max_listed - 1;
constexpr std::int32_t segment_bits = 2 * block_size - 1;
constexpr std::int32_t no_key = std::numeric_limits<std::int32_t>::max();

HWY_INLINE IntVector make_keys(FloatVector squared, std::int32_t index_bits, IntVector index) {
  return hn::OrAnd(index, hn::BitCast(di, squared), hn::Set(di, ~index_bits));
}

/// Queries in the tables' frame, padded to whole vectors, and the best that each has found.
struct Queries {
  std::size_t count;
  std::array<float, max_queries> x, y;
  std::array<std::int32_t, max_queries> key, segment;
};

struct ListedBox {
  float ux, uy, along, across, half_length, half_width;
  std::int32_t position;  ///< In the list.
  std::int32_t block;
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

/// Keys whose minimum is that of the block's nearest segment, with indices from `first_index`.
HWY_INLINE IntVector segment_keys(const Tables::Block& block, FloatVector x, FloatVector y,
                                  std::int32_t first_index) {
  IntVector keys = hn::Set(di, no_key);
  for (std::int32_t i = 0; i < block_size; i += lanes) {
    const auto load = [&](const Tables::Column& column)
                          HWY_ATTR { return hn::Load(df, &column[i]); };
    const auto [along, across] =
        in_frame(x, y, load(block.ux), load(block.uy), hn::Zero(df), load(block.across));
    const auto beyond = along - hn::Clamp(along, load(block.from), load(block.to));
    const auto squared = squared_norm(beyond, hn::Abs(across) + load(block.handicap));
    const auto found =
        make_keys(squared, segment_bits, hn::Iota(di, 0) + hn::Set(di, first_index + i));
    keys = i == 0 ? found : hn::Min(keys, found);
  }
  return keys;
}

using Bounds = std::array<std::array<std::int32_t, lanes>, max_listed>;

/// Searches every listed block whose bound for the query in `lane` is within `limit`.
HWY_NOINLINE void search_widely(const Tables& tables, std::span<const ListedBox> list,
                                const Bounds& bounds, std::int32_t limit, std::size_t query,
                                Queries& queries) {
  const auto x = hn::Set(df, queries.x[query]);
  const auto y = hn::Set(df, queries.y[query]);
  for (const ListedBox& box : list) {
    if (bounds[box.position][query % lanes] > limit) continue;
    const std::int32_t key =
        hn::GetLane(hn::MinOfLanes(di, segment_keys(tables.blocks[box.block], x, y, 0)));
    if ((key | segment_bits) >= queries.key[query]) continue;
    queries.key[query] = key | segment_bits;
    queries.segment[query] = box.block * block_size + (key & segment_bits);
  }
}

/// Steps 2 and 3 for the vector of queries from `first`.
HWY_INLINE void search_vector(const Tables& tables, std::span<const ListedBox> list,
                              std::size_t first, Queries& queries) {
  const auto x = hn::LoadU(df, &queries.x[first]);
  const auto y = hn::LoadU(df, &queries.y[first]);
  Bounds bounds;
  // With one listed block, the second place must still name a block: the index 0.
  IntVector least = hn::Set(di, no_key & ~box_bits);
  IntVector second = least;
  IntVector third = least;
  for (const ListedBox& box : list) {
    const auto from_centre = in_frame(x, y, hn::Set(df, box.ux), hn::Set(df, box.uy),
                                      hn::Set(df, box.along), hn::Set(df, box.across));
    const auto squared = squared_distance_to_box(from_centre, hn::Set(df, box.half_length),
                                                 hn::Set(df, box.half_width));
    const auto key = make_keys(squared, box_bits, hn::Set(di, box.position));
    hn::StoreU(key, di, bounds[box.position].data());
    third = hn::Min(third, hn::Max(second, key));
    second = hn::Min(second, hn::Max(least, key));
    least = hn::Min(least, key);
  }

  const auto box_mask = hn::Set(di, box_bits);
  const auto early = to_array(di, hn::Min(least & box_mask, second & box_mask));
  const auto late = to_array(di, hn::Max(least & box_mask, second & box_mask));
  const auto keys_of_query = [&](std::size_t lane) HWY_ATTR {
    const auto query_x = hn::Set(df, queries.x[first + lane]);
    const auto query_y = hn::Set(df, queries.y[first + lane]);
    return hn::Min(
        segment_keys(tables.blocks[list[early[lane]].block], query_x, query_y, 0),
        segment_keys(tables.blocks[list[late[lane]].block], query_x, query_y, block_size));
  };
  const auto minimum = [](IntVector a, IntVector b) HWY_ATTR { return hn::Min(a, b); };
  const auto keys = reduce_each(di, keys_of_query, minimum);

  const auto key = to_array(di, keys);
  const auto runner_up = to_array(di, third);
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    const std::size_t query = first + lane;
    const std::int32_t found = key[lane] | segment_bits;
    const std::int32_t limit = std::min(found, queries.key[query]) | box_bits;
    if (HWY_UNLIKELY(runner_up[lane] <= limit)) {
      search_widely(tables, list, bounds, limit, query, queries);
    } else if (found < queries.key[query]) {
      const std::int32_t position = (key[lane] & block_size) == 0 ? early[lane] : late[lane];
      queries.key[query] = found;
      queries.segment[query] = list[position].block * block_size + key[lane] % block_size;
    }
  }
}

struct Disc {
  float x, y, radius;
};

HWY_INLINE Disc disc_around(const Queries& queries) {
  const auto range = [&](const std::array<float, max_queries>& column) HWY_ATTR {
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

/// No block further than this from the disc's centre is the nearest to any point of the disc.
HWY_INLINE float reach_of(const Tables& tables, Disc disc) {
  auto least = hn::Set(df, std::numeric_limits<float>::max());
  for_each_box(tables, disc, [&](std::size_t, auto offset, auto length, auto width) HWY_ATTR {
    const auto far_corner =
        squared_norm(hn::Abs(offset.first) + length, hn::Abs(offset.second) + width);
    least = hn::Min(least, far_corner);
  });
  constexpr float rounding = 1.001F;
  return rounding * (std::sqrt(hn::GetLane(hn::MinOfLanes(df, least))) + 2 * disc.radius);
}

void find_segments(const Tables& tables, Queries& queries) {
  std::array<ListedBox, max_listed> list;
  std::int32_t listed = 0;
  const auto search_list = [&]() HWY_ATTR {
    for (std::size_t first = 0; first < queries.count; first += lanes) {
      search_vector(tables, std::span(list).first(listed), first, queries);
    }
    listed = 0;
  };
  const Disc disc = disc_around(queries);
  const float reach = reach_of(tables, disc);
  for_each_box(tables, disc, [&](std::size_t first, auto offset, auto length, auto width) HWY_ATTR {
    const auto near = squared_distance_to_box(offset, length, width) <= hn::Set(df, reach * reach);
    std::array<std::uint8_t, 8> bits{};
    hn::StoreMaskBits(df, near, bits.data());
    for (unsigned rest = bits[0]; rest != 0; rest &= rest - 1) {
      const std::size_t block = first + std::countr_zero(rest);
      if (block >= tables.blocks.size()) break;
      if (listed == max_listed) search_list();
      const Tables::Boxes& boxes = tables.boxes[block / block_size];
      const std::size_t i = block % block_size;
      list[listed] = {boxes.ux[i],
                      boxes.uy[i],
                      boxes.along[i],
                      boxes.across[i],
                      boxes.half_length[i],
                      boxes.half_width[i],
                      listed,
                      static_cast<std::int32_t>(block)};
      ++listed;
    }
  });
  if (listed > 0) search_list();
}

/// Writes `measure(field, along, across)` for each query, where `along` and `across` are in the
/// frame of its nearest segment and `field(offset)` loads a pair from that segment's record.
template <class Measure>
HWY_INLINE void measure_queries(const Tables& tables, std::span<const float> x,
                                std::span<const float> y, std::span<float> out,
                                const Measure& measure) {
  constexpr std::int32_t floats_per_record = sizeof(Tables::Found) / sizeof(float);
  const auto* records = reinterpret_cast<const float*>(tables.found.data());
  Queries queries;
  std::array<float, max_queries> results;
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

    for (std::size_t i = 0; i < queries.count; i += lanes) {
      const auto record =
          to_array(di, hn::LoadU(di, &queries.segment[i]) * hn::Set(di, floats_per_record));
      const auto field = [&](std::size_t offset) HWY_ATTR {
        return load_pairs(df, records + offset / sizeof(float), record.data());
      };
      const auto [ux, uy] = field(offsetof(Tables::Found, ux));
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
  measure_queries(tables, x, y, out, [](const auto& field, auto along, auto across) HWY_ATTR {
    const auto [from, to] = field(offsetof(Tables::Found, open_from));
    return hn::Sqrt(squared_norm(along - hn::Clamp(along, from, to),
                                 across - field(offsetof(Tables::Found, across)).first));
  });
}

void measure_arc_lengths(const Tables& tables, std::span<const float> x, std::span<const float> y,
                         std::span<float> out) {
  measure_queries(tables, x, y, out, [](const auto& field, auto along, auto) HWY_ATTR {
    const auto [from, to] = field(offsetof(Tables::Found, from));
    return hn::Clamp(along, from, to) + field(offsetof(Tables::Found, across)).second;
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
