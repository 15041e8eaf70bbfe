#include <algorithm>
#include <vector>

#include "rank/metrics/builtin.hpp"
#include "rank/resampler.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "rank/metrics/steering_consistency.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>

#include "geometry/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace trajudge::rank::HWY_NAMESPACE {
namespace {

using namespace trajudge::HWY_NAMESPACE;

constexpr Floats d;
constexpr float look_ahead = 10;  // m

HWY_INLINE VectorPair<Floats> points_at(const LocalPath& path, hn::Vec<Floats> arc_length) {
  std::array<std::int32_t, lanes_of<Floats>> step;
  find_steps(d, path.arc_length, arc_length, step.data());
  const auto fraction = fraction_of_step(d, path.arc_length.data(), step.data(), arc_length);
  return {interpolate(d, path.x.data(), step.data(), fraction),
          interpolate(d, path.y.data(), step.data(), fraction)};
}

/// On entry, `raw` holds the arc length of each sample's nearest point on `previous`.
void steering_differences(const MetricBatch& batch, const LocalPath& previous, float wheel_base,
                          float* raw) {
  const auto gain = hn::Set(d, 2 * wheel_base / (look_ahead * look_ahead));
  for (std::size_t row = 0; row < batch.candidates.size(); ++row) {
    const LocalPath& own = batch.candidates[row].path;
    for (std::size_t at = row * batch.stride; at < (row + 1) * batch.stride;
         at += lanes_of<Floats>) {
      const auto along_own = hn::LoadU(d, &batch.arc_length[at]);
      const auto along_previous = hn::LoadU(d, raw + at);
      // Both look equally far, or the same path would differ from itself near its end.
      const auto left = hn::Min(hn::Set(d, own.arc_length.back()) - along_own,
                                hn::Set(d, previous.arc_length.back()) - along_previous);
      const auto ahead = hn::Min(left, hn::Set(d, look_ahead));

      const auto yaw = hn::LoadU(d, &batch.yaw[at]);
      const auto cos = hn::Cos(d, yaw);
      const auto sin = hn::Sin(d, yaw);
      const auto steering_toward = [&](VectorPair<Floats> target) HWY_ATTR {
        const auto sideways = hn::MulSub(cos, target.second - hn::LoadU(d, &batch.y[at]),
                                         sin * (target.first - hn::LoadU(d, &batch.x[at])));
        return hn::Atan(d, gain * sideways);
      };
      const auto difference = steering_toward(points_at(own, along_own + ahead)) -
                              steering_toward(points_at(previous, along_previous + ahead));
      hn::StoreU(hn::Abs(difference), d, raw + at);
    }
  }
}

}  // namespace
}  // namespace trajudge::rank::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace trajudge::rank {
namespace {

HWY_EXPORT(steering_differences);

/// How differently a pure-pursuit driver would steer to follow the last winner instead.
class SteeringConsistency final : public Metric {
 public:
  explicit SteeringConsistency(const MetricSetup& setup)
      : wheel_base_(static_cast<float>(setup.ranker.vehicle.wheel_base)) {}

  void prepare(const MetricContext& context) override {
    reserve(context.max_points);
    previous_ = {};
    if (context.history.empty()) return;
    const CandidatePoints points = context.history[0].points;
    reserve(points.size());
    previous_ = make_local_path(points, context.ego.position(), storage_);
    vertices_.resize(points.size());
    for (std::size_t i = 0; i < points.size(); ++i) vertices_[i] = {previous_.x[i], previous_.y[i]};
    index_.assign({&vertices_, 1});
    index_.set_origin({});
  }

  void evaluate(const MetricBatch& batch, std::span<float> raw) const override {
    if (previous_.x.empty()) {
      std::ranges::fill(raw, 0.0F);
      return;
    }
    index_.arc_lengths(batch.x, batch.y, raw);
    HWY_DYNAMIC_DISPATCH(steering_differences)(batch, previous_, wheel_base_, raw.data());
  }

 private:
  void reserve(std::size_t points) {
    grow(storage_, local_path_storage_per_point * points);
    vertices_.reserve(points);
    index_.reserve(points);
  }

  float wheel_base_;
  LocalPath previous_;
  std::vector<float> storage_;
  Polyline vertices_;
  PolylineIndex index_;
};

}  // namespace

std::unique_ptr<Metric> make_steering_consistency(const MetricSetup& setup) {
  return std::make_unique<SteeringConsistency>(setup);
}

}  // namespace trajudge::rank
#endif
