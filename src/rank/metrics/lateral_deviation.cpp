#include "rank/metrics/builtin.hpp"

namespace trajudge::rank {
namespace {

/// The distance from the route's centerline. Running past its end is no deviation.
class LateralDeviation final : public Metric {
 public:
  Traits traits() const override { return {.needs_route = true}; }

  void prepare(const MetricContext& context) override { centerline_ = &context.centerline; }

  void evaluate(const MetricBatch& batch, std::span<float> raw) const override {
    centerline_->lateral_distances(batch.x, batch.y, raw);
  }

 private:
  const PolylineIndex* centerline_ = nullptr;
};

}  // namespace

std::unique_ptr<Metric> make_lateral_deviation(const MetricSetup&) {
  return std::make_unique<LateralDeviation>();
}

}  // namespace trajudge::rank
