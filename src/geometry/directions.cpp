#include "trajudge/geometry/directions.hpp"

#include <numbers>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "geometry/directions.cpp"
#include <hwy/foreach_target.h>
// These two must follow foreach_target.h.
#include <hwy/contrib/math/math-inl.h>

#include "geometry/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace trajudge::HWY_NAMESPACE {
namespace {

void measure_directions(std::span<const double> xs, std::span<const double> ys,
                        std::span<double> angles) {
  for_each_vector(Doubles(), angles.size(), [&](auto d, std::size_t i) HWY_ATTR {
    const auto x = hn::LoadU(d, &xs[i]);
    const auto y = hn::LoadU(d, &ys[i]);
    const auto acute = hn::Atan(d, hn::Abs(y) / hn::Abs(x));
    const auto size = hn::IfThenElse(x < hn::Zero(d), hn::Set(d, std::numbers::pi) - acute, acute);
    const auto nan_unless_finite = x * hn::Zero(d) + y * hn::Zero(d);
    hn::StoreU(hn::CopySign(size + nan_unless_finite, y), d, &angles[i]);
  });
}

}  // namespace
}  // namespace trajudge::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace trajudge {

HWY_EXPORT(measure_directions);

void directions(std::span<const double> x, std::span<const double> y, std::span<double> angle) {
  HWY_DYNAMIC_DISPATCH(measure_directions)(x, y, angle);
}

}  // namespace trajudge
#endif
