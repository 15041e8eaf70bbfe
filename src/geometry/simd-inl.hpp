// Building blocks of kernels. Highway compiles a kernel file once per instruction set, so this
// header has Highway's toggling guard. Include it after <hwy/foreach_target.h>.
#if defined(TRAJUDGE_GEOMETRY_SIMD_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TRAJUDGE_GEOMETRY_SIMD_INL
#undef TRAJUDGE_GEOMETRY_SIMD_INL
#else
#define TRAJUDGE_GEOMETRY_SIMD_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <numbers>
#include <span>

HWY_BEFORE_NAMESPACE();
namespace trajudge::HWY_NAMESPACE {

// Operations across lanes are called unqualified: the one-lane target does not declare them.
namespace hn = hwy::HWY_NAMESPACE;

/// Vectors stop at 256 bits. The series that we work on are too short to fill wider ones well.
template <class T>
using Vector256 = hn::CappedTag<T, 32 / sizeof(T)>;
using Floats = Vector256<float>;
using Doubles = Vector256<double>;

template <class D>
inline constexpr std::size_t lanes_of = hn::MaxLanes(D());

/// Shuffles within a block of 128 bits cost far less than those across blocks.
template <class D>
inline constexpr std::size_t block_lanes_of = std::min(lanes_of<D>, 16 / sizeof(hn::TFromD<D>));

template <class D>
HWY_INLINE auto to_array(D d, hn::Vec<D> v) {
  std::array<hn::TFromD<D>, lanes_of<D>> lanes;
  hn::StoreU(v, d, lanes.data());
  return lanes;
}

/// Calls `body(tag, first)` on vectors that together cover 0 to `count` and touch nothing beyond.
/// The last may overlap the one before, so running `body` twice on an element must be harmless.
template <class D, class Body>
HWY_INLINE void for_each_vector(D d, std::size_t count, const Body& body) {
  constexpr std::size_t lanes = lanes_of<D>;
  if (HWY_UNLIKELY(count < lanes)) {
    for (std::size_t i = 0; i < count; ++i) body(hn::CappedTag<hn::TFromD<D>, 1>(), i);
    return;
  }
  for (std::size_t i = 0; i < count - lanes; i += lanes) body(d, i);
  body(d, count - lanes);
}

/// One vector of floats from the doubles that `part(tag, first lane)` gives.
template <class D, class Part>
HWY_INLINE hn::Vec<D> narrow(D d, const Part& part) {
  if constexpr (lanes_of<D> == 1) {
    return hn::DemoteTo(d, part(hn::Rebind<double, D>(), 0));
  } else {
    const hn::Half<D> half;
    const hn::Rebind<double, decltype(half)> wide;
    return Combine(d, hn::DemoteTo(half, part(wide, lanes_of<D> / 2)),
                   hn::DemoteTo(half, part(wide, 0)));
  }
}

/// Counts of any width, as 32-bit lanes.
template <class D>
HWY_INLINE auto to_int32(D d, hn::Vec<D> counts) {
  if constexpr (sizeof(hn::TFromD<D>) == sizeof(std::int32_t)) {
    return counts;
  } else {
    const auto low = hn::TruncateTo(hn::Rebind<std::uint32_t, D>(),
                                    hn::BitCast(hn::RebindToUnsigned<decltype(d)>(), counts));
    return hn::BitCast(hn::Rebind<std::int32_t, D>(), low);
  }
}

/// column[i + 1] − column[i] in each lane.
template <class D>
HWY_INLINE hn::Vec<D> load_steps(D d, const hn::TFromD<D>* column) {
  return hn::LoadU(d, column + 1) - hn::LoadU(d, column);
}

template <class V>
HWY_INLINE V squared_norm(V x, V y) {
  return hn::MulAdd(x, x, y * y);
}

/// The same directions within [−π, π].
template <class D>
HWY_INLINE hn::Vec<D> wrap_angles(D d, hn::Vec<D> radians) {
  constexpr auto turn = 2 * std::numbers::pi_v<hn::TFromD<D>>;
  return hn::NegMulAdd(hn::Round(radians * hn::Set(d, 1 / turn)), hn::Set(d, turn), radians);
}

template <class D>
struct VectorPair {
  hn::Vec<D> first;
  hn::Vec<D> second;
};

/// column[index[i]] and its successor in each lane i. Several times faster than two gathers.
template <class D>
HWY_INLINE VectorPair<D> load_pairs(D d, const hn::TFromD<D>* column, const std::int32_t* index) {
  const hn::Half<D> half;
  const auto pair = [&](auto tag, std::size_t i)
                        HWY_ATTR { return hn::LoadU(tag, column + index[i]); };
  if constexpr (lanes_of<D> == 1) {
    return {pair(d, 0), hn::Set(d, column[index[0] + 1])};
  } else if constexpr (lanes_of<D> == 2) {
    return {InterleaveLower(d, pair(d, 0), pair(d, 1)), InterleaveUpper(d, pair(d, 0), pair(d, 1))};
  } else if constexpr (lanes_of<D> == 4 && block_lanes_of<D> == 2) {
    const auto even = Combine(d, pair(half, 2), pair(half, 0));
    const auto odd = Combine(d, pair(half, 3), pair(half, 1));
    return {InterleaveLower(d, even, odd), InterleaveUpper(d, even, odd)};
  } else if constexpr (lanes_of<D> == 4) {
    const auto low = Combine(d, pair(half, 1), pair(half, 0));
    const auto high = Combine(d, pair(half, 3), pair(half, 2));
    return {ConcatEven(d, high, low), ConcatOdd(d, high, low)};
  } else {
    const auto low = load_pairs(half, column, index);
    const auto high = load_pairs(half, column, index + lanes_of<D> / 2);
    return {Combine(d, high.first, low.first), Combine(d, high.second, low.second)};
  }
}

/// `column` at `fraction` of the way from row step[i] to the next, in each lane i.
template <class D>
HWY_INLINE hn::Vec<D> interpolate(D d, const hn::TFromD<D>* column, const std::int32_t* step,
                                  hn::Vec<D> fraction) {
  const auto [from, to] = load_pairs(d, column, step);
  return hn::MulAdd(fraction, to - from, from);
}

/// How far `key` lies from the first of `ends` toward the second, held within [0, 1].
template <class D>
HWY_INLINE hn::Vec<D> fraction_between(D d, VectorPair<D> ends, hn::Vec<D> key) {
  const auto within = hn::Min((key - ends.first) / (ends.second - ends.first), hn::Set(d, 1));
  return hn::IfThenElseZero(key > ends.first, within);
}

/// As reduce_each, but within each block, for the vectors `first`, `first` + `stride`, and so on.
template <std::size_t stride, class D, class Source, class Combiner>
HWY_INLINE hn::Vec<D> reduce_blocks(D d, const Source& vector, const Combiner& combine,
                                    std::size_t first) {
  if constexpr (stride == block_lanes_of<D>) {
    return vector(first);
  } else {
    const auto even = reduce_blocks<2 * stride>(d, vector, combine, first);
    const auto odd = reduce_blocks<2 * stride>(d, vector, combine, first + stride);
    return combine(InterleaveLower(d, even, odd), InterleaveUpper(d, even, odd));
  }
}

/// Lane i is `combine` folded over all the lanes of `vector(i)`.
template <class D, class Source, class Combiner>
HWY_INLINE hn::Vec<D> reduce_each(D d, const Source& vector, const Combiner& combine) {
  const auto low = reduce_blocks<1>(d, vector, combine, 0);
  if constexpr (lanes_of<D> == block_lanes_of<D>) {
    return low;
  } else {
    const auto high = reduce_blocks<1>(d, vector, combine, block_lanes_of<D>);
    return combine(ConcatLowerLower(d, high, low), ConcatUpperUpper(d, high, low));
  }
}

/// Bit i is lane i, for up to eight lanes.
template <class D>
HWY_INLINE std::uint8_t mask_bits(D d, hn::Mask<D> mask) {
  std::array<std::uint8_t, 8> bits;
  hn::StoreMaskBits(d, mask, bits.data());
  return bits[0];
}

/// The sums of the lanes up to and including each, and the sum of all in every lane.
template <class D>
HWY_INLINE VectorPair<D> prefix_sums(D d, hn::Vec<D> v) {
  constexpr int per_block = block_lanes_of<D>;
  if constexpr (per_block > 1) v = v + ShiftLeftLanes<1>(d, v);
  if constexpr (per_block > 2) v = v + ShiftLeftLanes<2>(d, v);
  const auto block_sums = hn::Broadcast<per_block - 1>(v);
  if constexpr (lanes_of<D> == per_block) {
    return {v, block_sums};
  } else {
    return {v + ConcatLowerLower(d, block_sums, hn::Zero(d)),
            block_sums + SwapAdjacentBlocks(block_sums)};
  }
}

/// total[0] = 0 and total[j + 1] = total[j] + `increment(tag, j)` for j below `steps`.
template <class D, class Increment>
HWY_INLINE void running_total(D d, std::size_t steps, const Increment& increment,
                              hn::TFromD<D>* total) {
  constexpr std::size_t lanes = lanes_of<D>;
  const auto resume = [&](auto tag, std::size_t j) HWY_ATTR {
    const auto sums = prefix_sums(tag, increment(tag, j)).first;
    hn::StoreU(sums + hn::Set(tag, total[j]), tag, total + j + 1);
  };
  total[0] = 0;
  if (HWY_UNLIKELY(steps < lanes)) {
    for (std::size_t j = 0; j < steps; ++j) resume(hn::CappedTag<hn::TFromD<D>, 1>(), j);
    return;
  }
  auto carried = hn::Zero(d);
  HWY_UNROLL(4)
  for (std::size_t j = 0; j < steps - lanes; j += lanes) {
    const auto [sums, sum] = prefix_sums(d, increment(d, j));
    hn::StoreU(sums + carried, d, total + j + 1);
    carried = carried + sum;
  }
  resume(d, steps - lanes);
}

/// The length of the polyline `x`, `y` up to each of its `count` points.
HWY_INLINE void arc_lengths(const float* x, const float* y, std::size_t count, float* length) {
  const auto step_length = [&](auto d, std::size_t j) HWY_ATTR {
    return hn::Sqrt(squared_norm(load_steps(d, x + j), load_steps(d, y + j)));
  };
  running_total(Floats(), count - 1, step_length, length);
}

/// For each of `keys` (whole vectors of them), the step of the rising `column` (two rows or more)
/// that holds it: the last row that is not above the key, but never the very last, and the first
/// if there is none.
template <class T>
HWY_NOINLINE void find_steps(std::span<const T> column, std::span<const T> keys,
                             std::int32_t* step) {
  constexpr std::size_t window = 8;
  const auto inner = column.subspan(1, column.size() - 2);
  if (HWY_UNLIKELY(inner.size() < window)) {
    for (const T key : keys) {
      *step++ = static_cast<std::int32_t>(std::ranges::upper_bound(inner, key) - inner.begin());
    }
    return;
  }
  // Counting is free of branches: first whole windows for all keys, then the rows of one each.
  constexpr Vector256<T> d;
  constexpr hn::RebindToSigned<Vector256<T>> di;
  constexpr hn::Rebind<std::int32_t, Vector256<T>> d32;
  constexpr std::size_t lanes = lanes_of<Vector256<T>>;
  const std::size_t rows_in_all = inner.size();
  const auto last = hn::Set(d32, static_cast<std::int32_t>(rows_in_all - window));
  for (std::size_t i = 0; i < keys.size(); i += lanes) {
    const auto key = hn::LoadU(d, &keys[i]);
    auto windows = hn::Zero(di);
    HWY_UNROLL(4)
    for (std::size_t j = window; j < rows_in_all; j += window) {
      windows = windows - hn::BitCast(di, hn::VecFromMask(d, hn::Set(d, inner[j - 1]) <= key));
    }
    hn::StoreU(hn::Min(to_int32(di, windows) * hn::Set(d32, window), last), d32, step + i);
  }
  for (std::size_t i = 0; i < keys.size(); i += lanes) {
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      const std::size_t at = i + lane;
      const T* rows = &inner[step[at]];
      std::size_t passed = 0;
      for (std::size_t j = 0; j < window; j += lanes) {
        passed += hn::CountTrue(d, hn::LoadU(d, rows + j) <= hn::Set(d, keys[at]));
      }
      step[at] += static_cast<std::int32_t>(passed);
    }
  }
}

}  // namespace trajudge::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
