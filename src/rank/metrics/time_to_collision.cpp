#include <algorithm>
#include <array>

#include "rank/metrics/builtin.hpp"
#include "trajudge/trajectory/traffic.hpp"

namespace trajudge::rank {
namespace {

/// The time until the footprint would touch an object, if the vehicle held a sample's speed and
/// heading while the objects follow their paths.
class TimeToCollision final : public Metric {
 public:
  explicit TimeToCollision(const MetricSetup& setup)
      : footprint_(setup.ranker.vehicle.footprint()), maximum_(setup.metric.maximum) {}

  Traits traits() const override { return {.higher_is_better = true, .needs_objects = true}; }

  void prepare(const MetricContext& context) override {
    origin_ = context.ego.position();
    traffic_.assign(*context.objects, origin_);
  }

  void evaluate(const MetricBatch& batch, std::span<float> raw) const override {
    std::ranges::fill(raw, static_cast<float>(maximum_));
    for (std::size_t candidate = 0; candidate < batch.candidates.size(); ++candidate) {
      for (std::size_t first = 0; first < batch.samples; first += lanes_per_block) {
        evaluate_block(batch, candidate, first, raw.subspan(candidate * batch.stride + first));
      }
    }
  }

 private:
  void evaluate_block(const MetricBatch& batch, std::size_t candidate, std::size_t first,
                      std::span<float> raw) const {
    const SampledCandidate& sampled = batch.candidates[candidate];
    std::array<std::array<double, lanes_per_block>, 5> columns;
    auto& [t, x, y, yaw, v] = columns;
    for (std::size_t k = 0; k < lanes_per_block; ++k) {
      const Between place = batch.place(candidate, first + k);
      t[k] = place.of(sampled.points.t);
      x[k] = place.of(sampled.points.x);
      y[k] = place.of(sampled.points.y);
      v[k] = place.of(sampled.points.v);
      yaw[k] = batch.yaw[candidate * batch.stride + first + k];
    }
    PoseBlock block;
    const auto path = VehiclePath::make(sampled.info->stamp, {t, x, y, yaw, v, {}}, origin_,
                                        footprint_, {&block, 1});
    traffic_.for_each_suspect(path, maximum_, [&](const Suspect& suspect) {
      float& least = raw[suspect.move];
      if (suspect.earliest * maximum_ >= least) return lanes_per_block;
      if (const auto contact = traffic_.contact(path, maximum_, suspect)) {
        least = std::min(least, static_cast<float>(contact->delay));
      }
      return lanes_per_block;
    });
  }

  Box2 footprint_;
  double maximum_;
  Point2 origin_;
  Traffic traffic_;
};

}  // namespace

std::unique_ptr<Metric> make_time_to_collision(const MetricSetup& setup) {
  return std::make_unique<TimeToCollision>(setup);
}

}  // namespace trajudge::rank
