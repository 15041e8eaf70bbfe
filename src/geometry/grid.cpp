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

/// Takes its shapes by value, so that the stores cannot alias them.
void locate_points(GridFrame frame, CellBox window, const double* xs, const double* ys,
                   std::span<std::int32_t> index) {
  for_each_vector(Doubles(), index.size(), [&](auto d, std::size_t i) HWY_ATTR {
    const auto cells = [&](const double* values, double origin, int first) HWY_ATTR {
      const auto from_origin = hn::LoadU(d, values + i) - hn::Set(d, origin);
      return hn::Floor(from_origin / hn::Set(d, frame.resolution)) - hn::Set(d, first);
    };
    const auto x = cells(xs, frame.origin.x, window.first.x);
    const auto y = cells(ys, frame.origin.y, window.first.y);
    const auto width = hn::Set(d, window.width);
    const auto inside = hn::And(hn::And(x >= hn::Zero(d), x < width),
                                hn::And(y >= hn::Zero(d), y < hn::Set(d, window.height)));
    const auto number = hn::IfThenElse(inside, hn::MulAdd(y, width, x), hn::Set(d, -1));
    const hn::Rebind<std::int32_t, decltype(d)> whole;
    hn::StoreU(hn::DemoteTo(whole, number), whole, &index[i]);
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

void GridFrame::locate(const CellBox& window, std::span<const double> x, std::span<const double> y,
                       std::span<std::int32_t> index) const {
  HWY_DYNAMIC_DISPATCH(locate_points)(*this, window, x.data(), y.data(), index);
}

}  // namespace trajudge
#endif
