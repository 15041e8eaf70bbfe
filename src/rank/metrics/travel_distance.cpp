#include "rank/metrics/builtin.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "rank/metrics/travel_distance.cpp"
#include <hwy/foreach_target.h>

#include "geometry/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace trajudge::rank::HWY_NAMESPACE {
namespace {

void travel_distances(const MetricBatch& batch, std::span<float> raw) {
  for (std::size_t row = 0; row < raw.size(); row += batch.stride) {
    trajudge::HWY_NAMESPACE::arc_lengths(&batch.x[row], &batch.y[row], batch.stride, &raw[row]);
  }
}

}  // namespace
}  // namespace trajudge::rank::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace trajudge::rank {
namespace {

HWY_EXPORT(travel_distances);

/// The length of the polyline through the samples so far.
class TravelDistance final : public Metric {
 public:
  Traits traits() const override { return {.higher_is_better = true}; }

  void evaluate(const MetricBatch& batch, std::span<float> raw) const override {
    HWY_DYNAMIC_DISPATCH(travel_distances)(batch, raw);
  }
};

}  // namespace

std::unique_ptr<Metric> make_travel_distance(const MetricSetup&) {
  return std::make_unique<TravelDistance>();
}

}  // namespace trajudge::rank
#endif
