#include "trajudge/geometry/grid.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "geometry/grid.cpp"
#include <hwy/foreach_target.h>
// This must follow foreach_target.h.
#include "geometry/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace trajudge::HWY_NAMESPACE {
namespace {

/// As GridFrame::cell_at(), for `count` points.
HWY_NOINLINE void locate_exactly(const GridFrame& frame, const CellBox& window, const double* xs,
                                 const double* ys, std::int32_t* index, std::size_t count) {
  for_each_vector(Doubles(), count, [&](auto d, std::size_t i) HWY_ATTR {
    const hn::Rebind<std::int32_t, decltype(d)> whole;
    const auto cells = [&](const double* values, double zero) HWY_ATTR {
      return hn::Floor((hn::LoadU(d, values) - hn::Set(d, zero)) / hn::Set(d, frame.resolution));
    };
    const auto x = cells(xs + i, frame.origin.x) - hn::Set(d, window.first.x);
    const auto y = cells(ys + i, frame.origin.y) - hn::Set(d, window.first.y);
    const auto inside = hn::And(hn::And(x >= hn::Zero(d), x < hn::Set(d, window.width)),
                                hn::And(y >= hn::Zero(d), y < hn::Set(d, window.height)));
    const auto number =
        hn::IfThenElse(inside, hn::MulAdd(y, hn::Set(d, window.width), x), hn::Set(d, -1));
    hn::StoreU(hn::DemoteTo(whole, number), whole, &index[i]);
  });
}

/// Adding `bias` to a number of cells below `range` leaves its whole part in the high word of the
/// double, and its fraction in the low word. A point that is too near a border to trust that is
/// located exactly. Returns false, having done nothing, for a grid on which this cannot work.
template <class D>
HWY_INLINE bool locate_quickly(D d, const GridFrame& frame, const CellBox& window, const double* xs,
                               const double* ys, std::span<std::int32_t> index, std::size_t columns,
                               std::size_t stride) {
  constexpr std::size_t lanes = lanes_of<D>;
  constexpr int range = 1 << 19;
  constexpr double bias = 3.0 * range;
  constexpr double doubt = 1.0 / (1 << 13);  // cells; above the rounding at 1e11 cells
  constexpr auto zero_word = static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(bias) >> 32U);
  constexpr auto border_words = static_cast<std::uint32_t>(2 * doubt * 0x1p32);
  const double scale = 1 / frame.resolution;
  const Point2 zero = scale * frame.origin + Point2{1.0 * window.first.x, 1.0 * window.first.y};
  if (columns < lanes || window.size() == 0 || std::max(window.width, window.height) > range ||
      !(std::max(std::abs(zero.x), std::abs(zero.y)) < 1e11))
    return false;

  const hn::Repartition<double, D> wide;
  const auto words = [&](const double* values, double offset) HWY_ATTR {
    const auto part = [&](std::size_t first) HWY_ATTR {
      return hn::BitCast(d, hn::MulAdd(hn::LoadU(wide, values + first), hn::Set(wide, scale),
                                       hn::Set(wide, bias + doubt - offset)));
    };
    return VectorPair<D>{ConcatOdd(d, part(lanes / 2), part(0)) - hn::Set(d, zero_word),
                         ConcatEven(d, part(lanes / 2), part(0))};
  };
  const auto width = hn::Set(d, window.width);
  const auto last_x = hn::Set(d, window.width - 1);
  const auto last_y = hn::Set(d, window.height - 1);
  for (std::size_t row = 0; row < index.size(); row += stride) {
    auto least_fraction = hn::Set(d, border_words);
    for (std::size_t column = 0; column < columns; column += lanes) {
      const std::size_t i = row + std::min(column, columns - lanes);
      const auto [x, x_fraction] = words(xs + i, zero.x);
      const auto [y, y_fraction] = words(ys + i, zero.y);
      least_fraction = hn::Min(least_fraction, hn::Min(x_fraction, y_fraction));
      const auto inside = hn::And(hn::Min(x, last_x) == x, hn::Min(y, last_y) == y);
      const hn::RebindToSigned<D> whole;
      const auto number = hn::Or(y * width + x, hn::VecFromMask(d, hn::Not(inside)));
      hn::StoreU(hn::BitCast(whole, number), whole, &index[i]);
    }
    if (HWY_UNLIKELY(!hn::AllTrue(d, least_fraction == hn::Set(d, border_words))))
      locate_exactly(frame, window, xs + row, ys + row, &index[row], columns);
  }
  return true;
}

void locate_points(const GridFrame& frame, const CellBox& window, const double* xs,
                   const double* ys, std::span<std::int32_t> index, std::size_t columns,
                   std::size_t stride) {
#if HWY_TARGET != HWY_SCALAR
  static_assert(std::endian::native == std::endian::little);
  if (locate_quickly(Vector256<std::uint32_t>(), frame, window, xs, ys, index, columns, stride) ||
      locate_quickly(hn::CappedTag<std::uint32_t, 4>(), frame, window, xs, ys, index, columns,
                     stride))
    return;
#endif
  for (std::size_t row = 0; row < index.size(); row += stride)
    locate_exactly(frame, window, xs + row, ys + row, &index[row], columns);
}

}  // namespace
}  // namespace trajudge::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace trajudge {

HWY_EXPORT(locate_points);

CellBox CellBox::clipped(const CellBox& other) const {
  const Cell low{std::max(first.x, other.first.x), std::max(first.y, other.first.y)};
  const Cell high{std::min(end().x, other.end().x), std::min(end().y, other.end().y)};
  if (high.x <= low.x || high.y <= low.y) return {};
  return {low, high.x - low.x, high.y - low.y};
}

CellBox GridFrame::box_around(Point2 centre, double reach) const {
  const auto cell_of = [&](Point2 corner) {
    const auto [x, y] = in_cells(corner);
    return Cell{static_cast<int>(std::floor(std::clamp<double>(x, -1, width))),
                static_cast<int>(std::floor(std::clamp<double>(y, -1, height)))};
  };
  const Cell low = cell_of(centre - Point2{reach, reach});
  const Cell high = cell_of(centre + Point2{reach, reach});
  return CellBox{low, high.x - low.x + 1, high.y - low.y + 1}.clipped(box());
}

void GridFrame::locate(const CellBox& window, const double* x, const double* y,
                       std::span<std::int32_t> index, std::size_t columns,
                       std::size_t stride) const {
  HWY_DYNAMIC_DISPATCH(locate_points)(*this, window, x, y, index, columns, stride);
}

}  // namespace trajudge
#endif
