// LateralAcceleration and LongitudinalJerk. Each is the mean rate of a running total over a
// sample's interval. That uses every point, so nothing can hide between samples. Totals are
// doubles: after two points a microsecond apart, a float would swallow all that follows.
#include "rank/metrics/builtin.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "rank/metrics/comfort.cpp"
#include <hwy/foreach_target.h>

#include "geometry/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace trajudge::rank::HWY_NAMESPACE {
namespace {

using namespace trajudge::HWY_NAMESPACE;

/// `accumulate(points, total)` fills a running total for each point.
template <class Accumulate>
HWY_INLINE void mean_rates(const MetricBatch& batch, float* raw, const Accumulate& accumulate) {
  const std::size_t stride = batch.stride;
  double* const at_samples = batch.scratch.data();
  double* const at_points = at_samples + batch.step.size();
  double* total = at_points;
  for (const SampledCandidate& candidate : batch.candidates) {
    accumulate(candidate.points, total);
    total += candidate.points.size();
  }

  total = at_points;
  const std::int32_t* step = batch.step.data();
  const double* fraction = batch.fraction.data();
  for (std::size_t row = 0, at = 0; row < batch.candidates.size(); ++row, at += stride + 1) {
    at_samples[at] = total[batch.candidates[row].anchor];
    for (std::size_t k = at + 1; k <= at + stride; k += lanes_of<Doubles>) {
      constexpr Doubles d;
      hn::StoreU(interpolate(d, total, step + k, hn::LoadU(d, fraction + k)), d, at_samples + k);
    }
    total += batch.candidates[row].points.size();
  }

  const double per_second = 1 / batch.resolution;
  for (std::size_t row = 0, rows = batch.candidates.size(); row < rows; ++row) {
    for (std::size_t k = row * stride; k < (row + 1) * stride; k += lanes_of<Floats>) {
      const auto rates = narrow(Floats(), [&](auto d, std::size_t lane) HWY_ATTR {
        return load_steps(d, at_samples + row + k + lane) * hn::Set(d, per_second);
      });
      hn::StoreU(rates, Floats(), raw + k);
    }
  }
}

void lateral_accelerations(const MetricBatch& batch, float* raw) {
  mean_rates(batch, raw, [](const CandidatePoints& points, double* total) HWY_ATTR {
    const double* v = points.v.data();
    const double* yaw = points.yaw.data();
    const double* v_lat = points.v_lat.empty() ? nullptr : points.v_lat.data();
    const auto sideways_speed_gained = [=](auto d, std::size_t j) HWY_ATTR {
      const auto speed = (hn::LoadU(d, v + j) + hn::LoadU(d, v + j + 1)) * hn::Set(d, 0.5);
      const auto slip = v_lat ? load_steps(d, v_lat + j) : hn::Zero(d);
      return hn::Abs(hn::MulAdd(speed, wrap_angles(d, load_steps(d, yaw + j)), slip));
    };
    running_total(Doubles(), points.size() - 1, sideways_speed_gained, total);
  });
}

void longitudinal_jerks(const MetricBatch& batch, float* raw) {
  mean_rates(batch, raw, [](const CandidatePoints& points, double* total) HWY_ATTR {
    const double* t = points.t.data();
    const double* v = points.v.data();
    const auto change_of_acceleration = [=](auto d, std::size_t j) HWY_ATTR {
      // |Δv₁/Δt₁ − Δv₀/Δt₀| with a single division.
      const auto dt0 = load_steps(d, t + j);
      const auto dt1 = load_steps(d, t + j + 1);
      return hn::Abs(load_steps(d, v + j + 1) * dt0 - load_steps(d, v + j) * dt1) / (dt0 * dt1);
    };
    const std::size_t last = points.size() - 1;
    running_total(Doubles(), last - 1, change_of_acceleration, total);
    total[last] = total[last - 1];
  });
}

}  // namespace
}  // namespace trajudge::rank::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace trajudge::rank {
namespace {

HWY_EXPORT(lateral_accelerations);
HWY_EXPORT(longitudinal_jerks);

class LateralAcceleration final : public Metric {
 public:
  void evaluate(const MetricBatch& batch, std::span<float> raw) const override {
    HWY_DYNAMIC_DISPATCH(lateral_accelerations)(batch, raw.data());
  }
};

class LongitudinalJerk final : public Metric {
 public:
  void evaluate(const MetricBatch& batch, std::span<float> raw) const override {
    HWY_DYNAMIC_DISPATCH(longitudinal_jerks)(batch, raw.data());
  }
};

}  // namespace

std::unique_ptr<Metric> make_lateral_acceleration(const MetricSetup&) {
  return std::make_unique<LateralAcceleration>();
}

std::unique_ptr<Metric> make_longitudinal_jerk(const MetricSetup&) {
  return std::make_unique<LongitudinalJerk>();
}

}  // namespace trajudge::rank
#endif
