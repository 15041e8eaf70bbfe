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

template <class D>
HWY_INLINE hn::Vec<D> load_interleaved_pairs(D d, const hn::TFromD<D>* column,
                                             const std::int32_t* index) {
  if constexpr (lanes_of<D> == 2) {
    return hn::LoadU(d, column + index[0]);
  } else {
    const hn::Half<D> half;
    return Combine(d, load_interleaved_pairs(half, column, index + lanes_of<D> / 4),
                   load_interleaved_pairs(half, column, index));
  }
}

/// column[index[i]] and its successor in each lane i. Several times faster than two gathers.
template <class D>
HWY_INLINE VectorPair<D> load_pairs(D d, const hn::TFromD<D>* column, const std::int32_t* index) {
  if constexpr (lanes_of<D> == 1) {
    return {hn::Set(d, column[index[0]]), hn::Set(d, column[index[0] + 1])};
  } else {
    const auto low = load_interleaved_pairs(d, column, index);
    const auto high = load_interleaved_pairs(d, column, index + lanes_of<D> / 2);
    return {ConcatEven(d, high, low), ConcatOdd(d, high, low)};
  }
}

/// `column` at `fraction` of the way from row step[i] to the next, in each lane i.
template <class D>
HWY_INLINE hn::Vec<D> interpolate(D d, const hn::TFromD<D>* column, const std::int32_t* step,
                                  hn::Vec<D> fraction) {
  const auto [from, to] = load_pairs(d, column, step);
  return hn::MulAdd(fraction, to - from, from);
}

/// How far `key` lies from row step[i] of `column` toward the next, held within [0, 1].
template <class D>
HWY_INLINE hn::Vec<D> fraction_of_step(D d, const hn::TFromD<D>* column, const std::int32_t* step,
                                       hn::Vec<D> key) {
  const auto [from, to] = load_pairs(d, column, step);
  const auto within = hn::Min((key - from) / (to - from), hn::Set(d, 1));
  return hn::IfThenElseZero(key > from, within);
}

/// Lane i is `combine` folded over all the lanes of `vector(i)`.
template <class D, std::size_t count = lanes_of<D>, class Source, class Combiner>
HWY_INLINE hn::Vec<D> reduce_each(D d, const Source& vector, const Combiner& combine,
                                  std::size_t first = 0) {
  if constexpr (count == 1) {
    return vector(first);
  } else {
    const auto low = reduce_each<D, count / 2>(d, vector, combine, first);
    const auto high = reduce_each<D, count / 2>(d, vector, combine, first + count / 2);
    return combine(ConcatEven(d, high, low), ConcatOdd(d, high, low));
  }
}

/// The sums of the lanes up to and including each, and the sum of all in every lane.
template <class D>
HWY_INLINE VectorPair<D> prefix_sums(D d, hn::Vec<D> v) {
  constexpr int per_block = std::min(lanes_of<D>, 16 / sizeof(hn::TFromD<D>));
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

/// For each lane's key, the step of the rising `column` (two rows or more) that holds it: the
/// last row that is not above the key, but never the very last, and the first if there is none.
template <class D>
HWY_INLINE void find_steps(D d, std::span<const hn::TFromD<D>> column, hn::Vec<D> keys,
                           std::int32_t* step) {
  constexpr std::size_t lanes = lanes_of<D>;
  constexpr std::size_t window = 8;
  const auto inner = column.subspan(1, column.size() - 2);
  const auto key = to_array(d, keys);
  if (HWY_UNLIKELY(inner.size() < window)) {
    for (std::size_t i = 0; i < lanes; ++i) {
      step[i] = static_cast<std::int32_t>(std::ranges::upper_bound(inner, key[i]) - inner.begin());
    }
    return;
  }
  // Counting is free of branches: first whole windows for all keys, then the rows of one each.
  const hn::RebindToSigned<D> di;
  auto windows = hn::Zero(di);
  for (std::size_t j = window - 1; j < inner.size(); j += window) {
    windows = windows - hn::BitCast(di, hn::VecFromMask(d, hn::Set(d, inner[j]) <= keys));
  }
  const auto passed = to_array(di, windows);
  for (std::size_t i = 0; i < lanes; ++i) {
    const std::size_t first = std::min(passed[i] * window, inner.size() - window);
    std::size_t count = first;
    for (std::size_t j = 0; j < window; j += lanes) {
      count += hn::CountTrue(d, hn::LoadU(d, inner.data() + first + j) <= hn::Set(d, key[i]));
    }
    step[i] = static_cast<std::int32_t>(count);
  }
}

}  // namespace trajudge::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
