#include <algorithm>
#include <vector>

#include "rank/metrics/builtin.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "rank/metrics/trajectory_consistency.cpp"
#include <hwy/foreach_target.h>

#include "geometry/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace trajudge::rank::HWY_NAMESPACE {
namespace {

using namespace trajudge::HWY_NAMESPACE;

/// Σ weight · min(limit, distance from `point`), over columns of whole vectors.
double weighted_distance(Point2 point, const double* x, const double* y,
                         std::span<const double> weight, double limit) {
  constexpr Doubles d;
  auto sum = hn::Zero(d);
  for (std::size_t i = 0; i < weight.size(); i += lanes_of<Doubles>) {
    const auto distance = hn::Sqrt(squared_norm(hn::LoadU(d, x + i) - hn::Set(d, point.x),
                                                hn::LoadU(d, y + i) - hn::Set(d, point.y)));
    sum = hn::MulAdd(hn::LoadU(d, &weight[i]), hn::Min(distance, hn::Set(d, limit)), sum);
  }
  return hn::GetLane(hn::SumOfLanes(d, sum));
}

}  // namespace
}  // namespace trajudge::rank::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace trajudge::rank {
namespace {

HWY_EXPORT(weighted_distance);

/// Points in time from now.
struct Plan {
  std::span<const double> t, x, y;
  double start;
  double until;  ///< The horizon, or the plan's end if that is sooner.

  /// `step` is a guess on entry and the truth on return.
  Point2 position(double time, std::size_t& step) const {
    const Between place = locate(t, time - start, step);
    step = place.step;
    return {place.of(x), place.of(y)};
  }
};

/// How far a candidate will be from where recent winners would have been at the same moment.
/// Each winner weighs more than all older ones together, so that keeping a new plan always beats
/// going back to the old one.
class TrajectoryConsistency final : public Metric {
 public:
  explicit TrajectoryConsistency(const MetricSetup& setup)
      : horizon_(setup.ranker.evaluation.time_horizon), maximum_(setup.metric.maximum) {}

  void prepare(const MetricContext& context) override {
    now_ = context.now;
    count_ = context.history.size();
    double weight = 0.5 / (1 - std::ldexp(1, -static_cast<int>(count_)));
    for (std::size_t age = 0; age < count_; ++age, weight /= 2) {
      const History::Entry winner = context.history[age];
      winners_[age] = plan_of(winner.stamp, winner.points);
      weights_[age] = weight;
    }
    std::size_t step = 0;
    for (std::size_t age = 0; age < count_; ++age) {
      last_.set(age, winners_[age].position(winners_[age].until, step));
    }
    std::fill(weights_.begin() + count_, weights_.begin() + padded_count(), 0);
    all_reach_horizon_ =
        std::ranges::all_of(std::span(winners_).first(count_),
                            [&](const Plan& plan) { return plan.until == horizon_; });
  }

  void evaluate(const MetricBatch& batch, std::span<float> raw) const override {
    std::size_t step = 0;
    for (std::size_t row = 0; row < batch.candidates.size(); ++row) {
      const SampledCandidate& candidate = batch.candidates[row];
      const Plan plan = plan_of(candidate.info->stamp, candidate.points);
      const double distance = mean_distance(plan, plan.position(plan.until, step));
      std::ranges::fill(raw.subspan(row * batch.stride, batch.stride),
                        static_cast<float>(distance));
    }
  }

 private:
  static constexpr std::size_t vector_size = 4;
  static_assert(max_history_size % vector_size == 0);

  template <class T>
  using PerWinner = std::array<T, max_history_size>;

  struct Points {
    PerWinner<double> x{}, y{};

    void set(std::size_t i, Point2 point) {
      x[i] = point.x;
      y[i] = point.y;
    }
  };

  std::size_t padded_count() const {
    return (count_ + vector_size - 1) / vector_size * vector_size;
  }

  Plan plan_of(Stamp stamp, const CandidatePoints& points) const {
    const double start = to_seconds(stamp - now_);
    return {points.t, points.x, points.y, start, std::min(horizon_, start + points.t.back())};
  }

  double mean_distance(const Plan& plan, Point2 last) const {
    const auto mean = [&](Point2 from, const Points& to) {
      return HWY_DYNAMIC_DISPATCH(weighted_distance)(
          from, to.x.data(), to.y.data(), std::span(weights_).first(padded_count()), maximum_);
    };
    if (all_reach_horizon_ && plan.until == horizon_) return mean(last, last_);
    Points gaps;
    std::size_t own_step = 0;
    std::size_t other_step = 0;
    for (std::size_t age = 0; age < count_; ++age) {
      const double time = std::min(plan.until, winners_[age].until);
      gaps.set(age, winners_[age].position(time, other_step) - plan.position(time, own_step));
    }
    return mean({}, gaps);
  }

  double horizon_;
  double maximum_;
  Stamp now_{};
  std::size_t count_ = 0;
  bool all_reach_horizon_ = true;
  PerWinner<Plan> winners_{};
  PerWinner<double> weights_{};
  Points last_;  ///< Where each winner is at its `until`.
};

}  // namespace

std::unique_ptr<Metric> make_trajectory_consistency(const MetricSetup& setup) {
  return std::make_unique<TrajectoryConsistency>(setup);
}

}  // namespace trajudge::rank
#endif
