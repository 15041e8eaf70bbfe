#include <algorithm>
#include <cmath>
#include <vector>

#include "rank/metrics/builtin.hpp"

namespace trajudge::rank {
namespace {

/// How far a candidate will be from where recent winners would have been at the same moment.
/// Each winner weighs more than all older ones together, so that keeping a new plan always beats
/// going back to the old one.
class TrajectoryConsistency final : public Metric {
 public:
  explicit TrajectoryConsistency(const MetricSetup& setup)
      : horizon_(setup.ranker.evaluation.time_horizon), maximum_(setup.metric.maximum) {
    winners_.reserve(static_cast<std::size_t>(setup.ranker.evaluation.trajectory_history_size));
  }

  void prepare(const MetricContext& context) override {
    now_ = context.now;
    winners_.clear();
    double weight = 1;
    double total = 0;
    for (std::size_t age = 0; age < context.history.size(); ++age) {
      const Plan plan = plan_of(context.history[age].stamp, context.history[age].points);
      winners_.push_back({plan, plan.position(plan.until), weight});
      total += weight;
      weight /= 2;
    }
    for (Winner& winner : winners_) winner.weight /= total;
  }

  void evaluate(const MetricBatch& batch, std::span<float> raw) const override {
    for (std::size_t row = 0; row < batch.candidates.size(); ++row) {
      const SampledCandidate& candidate = batch.candidates[row];
      const double distance = mean_distance(plan_of(candidate.info->stamp, candidate.points));
      std::ranges::fill(raw.subspan(row * batch.stride, batch.stride),
                        static_cast<float>(distance));
    }
  }

 private:
  /// Times are in seconds from now.
  struct Plan {
    CandidatePoints points;
    double start;
    double until;  ///< The horizon, or its end if that is sooner.

    Point2 position(double time) const { return position_at(points, time - start); }
  };

  struct Winner {
    Plan plan;
    Point2 last;  ///< Its position at `until`.
    double weight;
  };

  Plan plan_of(Stamp stamp, const CandidatePoints& points) const {
    const double start = to_seconds(stamp - now_);
    return {points, start, std::min(horizon_, start + points.t.back())};
  }

  double mean_distance(const Plan& plan) const {
    const Point2 last = plan.position(plan.until);
    double sum = 0;
    for (const Winner& winner : winners_) {
      const double until = winner.plan.until;
      const Point2 own = until < plan.until ? plan.position(until) : last;
      const Point2 other = plan.until < until ? winner.plan.position(plan.until) : winner.last;
      sum += winner.weight * std::min(maximum_, norm(own - other));
    }
    return sum;
  }

  double horizon_;
  double maximum_;
  Stamp now_{};
  std::vector<Winner> winners_;
};

}  // namespace

std::unique_ptr<Metric> make_trajectory_consistency(const MetricSetup& setup) {
  return std::make_unique<TrajectoryConsistency>(setup);
}

}  // namespace trajudge::rank
