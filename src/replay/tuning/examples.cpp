#include "trajudge/replay/examples.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <numeric>
#include <tuple>

#include "replay/tuning/hindsight.hpp"
#include "trajudge/trajectory/interpolation.hpp"

namespace trajudge::replay {
namespace {

constexpr double unknown = std::numeric_limits<double>::infinity();
constexpr double rounding = 1e-6;  // s

/// Keeps a wild candidate within the range of a float, in metres.
constexpr double farthest = 1e6;

/// The translation RMSE of each candidate at the driven path's times. All are measured at the
/// same times, so a short plan gains nothing: it stands at its last point.
class Distances {
 public:
  /// Empty if no time of the path falls within the horizon and some candidate.
  std::span<const double> of(const Cycle& cycle, double horizon) {
    const CandidateBatchView batch = cycle.candidates;
    storage_.resize(std::max(storage_.size(), screening_storage_per_point * batch.offsets.back()));
    plans_.clear();
    double longest = 0;
    for (std::size_t i = 0; i < batch.size(); ++i) {
      const auto room = std::span(storage_).subspan(screening_storage_per_point * batch.offsets[i]);
      const ScreenedPoints& plan = plans_.emplace_back(screen_points(batch.points(i), room));
      if (!plan.invalid) longest = std::max(longest, plan.points.t.back() - age(cycle, i));
    }
    const std::vector<double>& times = cycle.driven.t;
    const auto first = std::ranges::lower_bound(times, -rounding) - times.begin();
    const auto end =
        std::ranges::upper_bound(times, std::min(horizon, longest) + rounding) - times.begin();
    if (end <= first || times[end - 1] <= rounding) return {};

    distances_.assign(batch.size(), unknown);
    for (std::size_t i = 0; i < batch.size(); ++i) {
      if (plans_[i].invalid) continue;
      const CandidatePoints& plan = plans_[i].points;
      const double offset = age(cycle, i);
      double sum = 0;
      std::size_t step = 0;
      for (auto k = first; k < end; ++k) {
        const double time = times[k] + offset;
        while (step + 2 < plan.size() && plan.t[step + 1] <= time) ++step;
        const Between place = locate(plan.t, time, step);
        const Point2 error{place.of(plan.x) - cycle.driven.x[k],
                           place.of(plan.y) - cycle.driven.y[k]};
        sum += dot(error, error);
      }
      distances_[i] = std::fmin(std::sqrt(sum / static_cast<double>(end - first)), farthest);
    }
    return distances_;
  }

 private:
  static double age(const Cycle& cycle, std::size_t candidate) {
    return to_seconds(cycle.stamp - cycle.candidates.info(candidate).stamp);
  }

  std::vector<double> storage_;
  std::vector<ScreenedPoints> plans_;
  std::vector<double> distances_;
};

/// Reduces a ranked cycle to its contenders.
class Contenders {
 public:
  void append(const rank::RankerResult& result, std::span<const double> distances,
              Examples& examples) {
    find_costs(result);
    find_unbeaten(result);
    const auto distance_of = [&](std::size_t i) { return distances[i]; };
    const std::size_t target = std::ranges::min(kept_, {}, distance_of);
    for (std::size_t m = 0; m < metrics_; ++m) {
      for (const std::size_t i : kept_) {
        examples.costs.push_back(static_cast<float>(row(i)[m] - row(target)[m]));
      }
    }
    for (const std::size_t i : kept_) {
      examples.distances.push_back(static_cast<float>(distances[i]));
    }
    examples.ends.push_back(examples.distances.size());
    examples.nearest.push_back(
        static_cast<float>(distances[std::ranges::min(valid_, {}, distance_of)]));
  }

 private:
  std::span<double> row(std::size_t i) { return std::span(costs_).subspan(i * metrics_, metrics_); }

  /// The weights sum to 1, so adding the other terms to every metric adds them to the sum.
  void find_costs(const rank::RankerResult& result) {
    metrics_ = result.metric_names.size();
    costs_.resize(result.candidates.size() * metrics_);
    totals_.resize(result.candidates.size());
    valid_.clear();
    const rank::TermShares& share = result.shares;
    for (std::size_t i = 0; i < result.candidates.size(); ++i) {
      const rank::ScoredTrajectory& scored = result.candidates[i];
      if (scored.invalid) continue;
      const double others =
          (share.safety * scored.safety_penalty + share.source * scored.source_penalty) /
          share.quality;
      std::ranges::transform(result.metrics(i), row(i).begin(),
                             [&](double value) { return 1 - value + others; });
      totals_[i] = std::accumulate(row(i).begin(), row(i).end(), 0.0);
      valid_.push_back(i);
    }
  }

  /// Leaves them in the order in which the ranker breaks ties.
  void find_unbeaten(const rank::RankerResult& result) {
    const auto tie_order = [&](std::size_t i) { return std::pair(result.candidates[i].risk, i); };
    // Only a candidate with a lower total can beat another on every metric.
    std::ranges::sort(valid_, {},
                      [&](std::size_t i) { return std::pair(totals_[i], tie_order(i)); });
    kept_.clear();
    for (const std::size_t i : valid_) {
      const auto beats = [&](std::size_t other) {
        double lead = 0;
        for (std::size_t m = 0; m < metrics_; ++m) lead = std::max(lead, row(other)[m] - row(i)[m]);
        return lead == 0;
      };
      if (std::ranges::none_of(kept_, beats)) kept_.push_back(i);
    }
    std::ranges::sort(kept_, {}, tie_order);
  }

  std::size_t metrics_ = 0;
  std::vector<double> costs_;
  std::vector<double> totals_;
  std::vector<std::size_t> valid_;
  std::vector<std::size_t> kept_;
};

}  // namespace

void collect_examples(CycleSource& drive, Selector& selector, double horizon, Collected& collected,
                      FunctionRef<void()> on_cycle) {
  selector.reset();
  Hindsight cycles(drive, horizon);
  Distances measure;
  Contenders contenders;
  std::optional<Stamp> last;
  for (Cycle cycle; cycles.next(cycle); on_cycle()) {
    ++collected.cycles;
    collected.seconds += std::max(to_seconds(cycle.stamp - last.value_or(cycle.stamp)), 0.0);
    last = cycle.stamp;
    const auto start = std::chrono::steady_clock::now();
    const std::span<const double> distances = measure.of(cycle, horizon);
    const rank::RankerResult& result = selector.process(cycle, distances).ranking;
    if (result.quality_skipped) {
      collected.quality_skipped = result.quality_skipped;
    } else if (result.best_index && distances.empty()) {
      ++collected.without_future;
    } else if (result.best_index) {
      contenders.append(result, distances, collected.examples);
    }
    collected.compute_time += std::chrono::steady_clock::now() - start;
  }
}

}  // namespace trajudge::replay
