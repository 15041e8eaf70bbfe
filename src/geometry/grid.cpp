#include "trajudge/geometry/grid.hpp"

#include <algorithm>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "geometry/grid.cpp"
#include <hwy/foreach_target.h>
// This must follow foreach_target.h.
#include "geometry/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace trajudge::HWY_NAMESPACE {
namespace {

void locate_points(const GridFrame& frame, const CellBox& window, const double* xs,
                   const double* ys, std::span<std::int32_t> index, std::size_t columns,
                   std::size_t stride) {
  // Copies, which the stores cannot alias.
  const Point2 origin = frame.origin;
  const double side = frame.resolution;
  const Point2 first{1.0 * window.first.x, 1.0 * window.first.y};
  const Point2 size{1.0 * window.width, 1.0 * window.height};
  for_each_vector(Doubles(), columns, [&](auto d, std::size_t column) HWY_ATTR {
    const hn::Rebind<std::int32_t, decltype(d)> whole;
    const auto cells = [&](const double* values, double zero) HWY_ATTR {
      return hn::Floor((hn::LoadU(d, values) - hn::Set(d, zero)) / hn::Set(d, side));
    };
    for (std::size_t i = column; i < index.size(); i += stride) {
      const auto x = cells(xs + i, origin.x) - hn::Set(d, first.x);
      const auto y = cells(ys + i, origin.y) - hn::Set(d, first.y);
      const auto inside = hn::And(hn::And(x >= hn::Zero(d), x < hn::Set(d, size.x)),
                                  hn::And(y >= hn::Zero(d), y < hn::Set(d, size.y)));
      const auto number =
          hn::IfThenElse(inside, hn::MulAdd(y, hn::Set(d, size.x), x), hn::Set(d, -1));
      hn::StoreU(hn::DemoteTo(whole, number), whole, &index[i]);
    }
  });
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
