#include "critics/dwb/blocked_tiles.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "critics/dwb/blocked_tiles.cpp"
#include <hwy/foreach_target.h>
// This must follow foreach_target.h.
#include "geometry/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace trajudge::HWY_NAMESPACE {
namespace {

std::uint64_t find_cells_within(const Box2& bounds, Cell corner) {
  constexpr std::size_t side = critics::BlockedTiles::side;
  constexpr double slack = 0.01;  // cells
  const Floats d;
  const auto all = [&](double value) HWY_ATTR { return hn::Set(d, static_cast<float>(value)); };
  const Point2 first =
      unrotated(Point2{corner.x + 0.5, corner.y + 0.5} - bounds.centre, bounds.axis);
  const auto cos = all(bounds.axis.x);
  const auto sin = all(bounds.axis.y);
  std::uint64_t bits = 0;
  for (std::size_t x = 0; x < side; x += lanes_of<Floats>) {
    const auto column = hn::Iota(d, 0) + all(static_cast<double>(x));
    auto along = hn::MulAdd(column, cos, all(first.x));
    auto across = hn::NegMulAdd(column, sin, all(first.y));
    for (std::size_t y = 0; y < side; ++y) {
      const auto within = hn::And(hn::Abs(along) <= all(bounds.half_length + slack),
                                  hn::Abs(across) <= all(bounds.half_width + slack));
      bits |= std::uint64_t{mask_bits(d, within)} << (side * y + x);
      along = along + sin;
      across = across + cos;
    }
  }
  return bits;
}

}  // namespace
}  // namespace trajudge::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace trajudge {

HWY_EXPORT(find_cells_within);

std::uint64_t critics::BlockedTiles::cells_within(const Box2& bounds, Cell corner) {
  return HWY_DYNAMIC_DISPATCH(find_cells_within)(bounds, corner);
}

}  // namespace trajudge
#endif
