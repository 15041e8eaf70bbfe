#include "critics/dwb/totals.hpp"

#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "critics/dwb/totals.cpp"
#include <hwy/foreach_target.h>
// This must follow foreach_target.h.
#include "geometry/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace trajudge::HWY_NAMESPACE {
namespace {

std::uint32_t add_to_totals(double* raw, double weight, std::size_t stride, float* totals,
                            float* reported) {
  const Doubles d;
  const hn::Rebind<float, Doubles> single;
  std::uint32_t faulty = 0;
  for (std::size_t i = 0; i < stride; i += lanes_of<Doubles>) {
    const auto score = weight == 0 ? hn::Zero(d) : hn::LoadU(d, raw + i);
    const auto total = hn::PromoteTo(d, hn::LoadU(single, totals + i)) + score * hn::Set(d, weight);
    hn::StoreU(hn::DemoteTo(single, total), single, totals + i);
    hn::StoreU(hn::DemoteTo(single, score), single, reported + i);
    hn::StoreU(hn::Zero(d), d, raw + i);
    const auto usable = total >= hn::Set(d, std::numeric_limits<float>::lowest());
    faulty |= std::uint32_t{mask_bits(d, hn::Not(usable))} << i;
  }
  return faulty;
}

}  // namespace
}  // namespace trajudge::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace trajudge {

HWY_EXPORT(add_to_totals);

critics::CandidateSet critics::add_weighted(double* raw, double weight, std::size_t stride,
                                            float* totals, float* reported) {
  return {HWY_DYNAMIC_DISPATCH(add_to_totals)(raw, weight, stride, totals, reported)};
}

}  // namespace trajudge
#endif
