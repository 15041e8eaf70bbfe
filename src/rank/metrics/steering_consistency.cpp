#include <algorithm>
#include <array>
#include <utility>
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

constexpr std::size_t lanes = lanes_of<Floats>;

/// Samples are taken this many at a time through one stage after another.
constexpr std::size_t run_length = 256;

/// Points on a path, first given by their arc length and then found.
struct Targets {
  std::array<float, run_length> arc_length, x, y;
  std::array<std::int32_t, run_length> step;

  void find(const LocalPath& path, std::size_t first, std::size_t end) {
    find_steps<float>(path.arc_length, std::span(arc_length).subspan(first, end - first),
                      &step[first]);
  }

  void place(const LocalPath& path, std::size_t first, std::size_t end) {
    for (std::size_t i = first; i < end; i += lanes) {
      const auto ends = load_pairs(d, path.arc_length.data(), &step[i]);
      const auto fraction = fraction_between(d, ends, hn::LoadU(d, &arc_length[i]));
      const auto target_x = interpolate(d, path.x.data(), &step[i], fraction);
      const auto target_y = interpolate(d, path.y.data(), &step[i], fraction);
      hn::StoreU(target_x, d, &x[i]);
      hn::StoreU(target_y, d, &y[i]);
    }
  }
};

/// |atan a − atan b| with one arc tangent.
HWY_INLINE hn::Vec<Floats> angle_between_slopes(hn::Vec<Floats> a, hn::Vec<Floats> b) {
  const auto cosine = hn::MulAdd(a, b, hn::Set(d, 1));
  const auto acute = hn::Atan(d, hn::Abs((a - b) / cosine));
  return hn::IfThenElse(cosine < hn::Zero(d), hn::Set(d, std::numbers::pi_v<float>) - acute, acute);
}

/// On entry, `raw` holds the arc length of each sample's nearest point on `previous`.
void steering_differences(const MetricBatch& batch, const LocalPath& previous, float wheel_base,
                          float* raw) {
  const auto gain = hn::Set(d, 2 * wheel_base / (look_ahead * look_ahead));
  Targets own;
  Targets other;
  for (std::size_t start = 0; start < batch.x.size(); start += run_length) {
    const std::size_t count = std::min(run_length, batch.x.size() - start);
    const auto load = [&](const auto& column, std::size_t i)
                          HWY_ATTR { return hn::LoadU(d, &column[start + i]); };
    const auto for_each_row = [&](const auto& visit) HWY_ATTR {
      for (std::size_t row = start / batch.stride, first = 0; first < count; ++row) {
        const std::size_t end = std::min(count, (row + 1) * batch.stride - start);
        visit(batch.candidates[row].path, std::exchange(first, end), end);
      }
    };

    // Both look equally far, or the same path would differ from itself near its end.
    for_each_row([&](const LocalPath& path, std::size_t first, std::size_t end) HWY_ATTR {
      for (std::size_t i = first; i < end; i += lanes) {
        const auto along_own = load(batch.arc_length, i);
        const auto along_other = load(raw, i);
        const auto left = hn::Min(hn::Set(d, path.arc_length.back()) - along_own,
                                  hn::Set(d, previous.arc_length.back()) - along_other);
        const auto ahead = hn::Min(left, hn::Set(d, look_ahead));
        hn::StoreU(along_own + ahead, d, &own.arc_length[i]);
        hn::StoreU(along_other + ahead, d, &other.arc_length[i]);
      }
    });
    for_each_row([&](const auto&... row) HWY_ATTR { own.find(row...); });
    for_each_row([&](const auto&... row) HWY_ATTR { own.place(row...); });
    other.find(previous, 0, count);
    other.place(previous, 0, count);

    for (std::size_t i = 0; i < count; i += lanes) {
      const auto cos = gain * hn::Cos(d, load(batch.yaw, i));
      const auto sin = gain * hn::Sin(d, load(batch.yaw, i));
      const auto slope_toward = [&](const Targets& targets) HWY_ATTR {
        return hn::MulSub(cos, hn::LoadU(d, &targets.y[i]) - load(batch.y, i),
                          sin * (hn::LoadU(d, &targets.x[i]) - load(batch.x, i)));
      };
      hn::StoreU(angle_between_slopes(slope_toward(own), slope_toward(other)), d, raw + start + i);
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
