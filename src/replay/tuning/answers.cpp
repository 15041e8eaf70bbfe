// What one log tells the fit.
#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>
#include <type_traits>

#include "trajudge/base/error.hpp"
#include "trajudge/replay/tuning.hpp"

namespace trajudge::replay {
namespace {

/// Candidates whose distances differ by less are equally near, in metres.
constexpr float same_distance = 1e-3F;

/// A term this far below the largest adds under 1e-13 to a sum of exponentials.
constexpr double negligible = -30;

constexpr std::size_t judgement_sums = 4;

/// One cycle of the examples.
struct Example {
  Example(const ExamplesView& examples, std::size_t cycle, std::size_t metrics) {
    const std::size_t first = cycle == 0 ? 0 : examples.ends[cycle - 1];
    distances = examples.distances.subspan(first, examples.ends[cycle] - first);
    costs = examples.costs.subspan(first * metrics, distances.size() * metrics);
  }

  std::size_t size() const { return distances.size(); }
  float cost(std::size_t metric, std::size_t i) const { return costs[metric * size() + i]; }

  /// Takes each contender's weighted cost from its entry in `merits`.
  void subtract_costs(std::span<const double> weights, std::span<double> merits) const {
    for (std::size_t m = 0; m < weights.size(); ++m) {
      const double weight = weights[m];
      for (std::size_t i = 0; i < size(); ++i) merits[i] -= weight * cost(m, i);
    }
  }

  std::span<const float> distances;
  std::span<const float> costs;
};

/// Sums log Σ exp(extra distance − extra cost), where both count from the nearest contender's. It
/// is convex in the weights, and no less than the winner's extra distance in metres.
/// `Fixed` is the number of metrics, or 0 if the compiler is not to know it.
template <std::size_t Fixed>
class Loss {
 public:
  explicit Loss(std::span<const double> weights)
      : weights_(weights), sums_(1 + size() + size() * size()) {
    if constexpr (Fixed == 0) {
      row_.resize(size());
      mean_.resize(size());
      curvature_.resize(size() * size());
    }
  }

  void add(const Example& example) {
    if (example.size() == 1) return;
    if (odds_.size() < example.size()) odds_.resize(example.size());
    double top = -std::numeric_limits<double>::infinity();
    for (std::size_t i = 0; i < example.size(); ++i) {
      double merit = example.distances[i];
      for (std::size_t m = 0; m < size(); ++m) merit -= weights_[m] * example.cost(m, i);
      top = std::max(top, odds_[i] = merit);
    }
    double total = 0;
    for (double& odds : std::span(odds_).first(example.size())) {
      total += odds = odds - top < negligible ? 0 : std::exp(odds - top);
    }
    sums_[0] += top + std::log(total) - std::ranges::min(example.distances);

    std::ranges::fill(mean_, 0);
    for (std::size_t i = 0; i < example.size(); ++i) {
      odds_[i] /= total;
      for (std::size_t m = 0; m < size(); ++m) mean_[m] += odds_[i] * example.cost(m, i);
    }
    for (std::size_t m = 0; m < size(); ++m) sums_[1 + m] -= mean_[m];
    for (std::size_t i = 0; i < example.size(); ++i) {
      const double share = odds_[i];
      if (share == 0) continue;
      for (std::size_t m = 0; m < size(); ++m) row_[m] = example.cost(m, i) - mean_[m];
      // The whole square vectorises, and is quicker than its triangle.
      for (std::size_t m = 0; m < size(); ++m) {
        const double weighted = share * row_[m];
        for (std::size_t n = 0; n < size(); ++n) curvature_[m * size() + n] += weighted * row_[n];
      }
    }
  }

  /// The loss, its gradient, and the lower triangle of its Hessian in a square, row by row.
  Answer sums() && {
    for (std::size_t m = 0; m < size(); ++m) {
      std::copy_n(&curvature_[m * size()], m + 1, &sums_[1 + size() + m * size()]);
    }
    return std::move(sums_);
  }

 private:
  template <std::size_t Count>
  using Numbers = std::conditional_t<Fixed == 0, std::vector<double>, std::array<double, Count>>;

  std::size_t size() const { return Fixed == 0 ? weights_.size() : Fixed; }

  std::span<const double> weights_;
  Answer sums_;
  std::vector<double> odds_;
  Numbers<Fixed> row_{}, mean_{};
  Numbers<Fixed * Fixed> curvature_{};
};

template <std::size_t Fixed>
Answer loss_of(const ExamplesView& examples, const Query& query) {
  Loss<Fixed> loss(query.weights);
  for (std::size_t cycle = 0; cycle < examples.ends.size(); ++cycle) {
    if (cycle < query.first || cycle >= query.end) {
      loss.add(Example(examples, cycle, query.weights.size()));
    }
  }
  return std::move(loss).sums();
}

Answer judge(const ExamplesView& examples, const Query& query) {
  Answer sums(judgement_sums + Judgement::bins);
  std::vector<double> merits;
  for (std::size_t cycle = query.first; cycle < query.end; ++cycle) {
    const Example example(examples, cycle, query.weights.size());
    merits.assign(example.size(), 0);
    example.subtract_costs(query.weights, merits);
    const float distance = example.distances[std::ranges::max_element(merits) - merits.begin()];
    sums[0] += 1;
    sums[1] += distance <= examples.nearest[cycle] + same_distance ? 1 : 0;
    sums[2] += distance;
    sums[3] += examples.nearest[cycle];
    const double bin = distance / Judgement::bin_width;
    if (bin >= 0 && bin < Judgement::bins) ++sums[judgement_sums + static_cast<std::size_t>(bin)];
  }
  return sums;
}

bool fit_together(const ExamplesView& examples, const Query& query) {
  const auto& ends = examples.ends;
  return !ends.empty() && ends.front() > 0 && ends.back() == examples.distances.size() &&
         std::ranges::adjacent_find(ends, std::greater_equal()) == ends.end() &&
         examples.nearest.size() == ends.size() && query.end <= ends.size() &&
         examples.costs.size() == examples.distances.size() * query.weights.size();
}

}  // namespace

Answer answer(const ExamplesView& examples, const Query& query) {
  if (!fit_together(examples, query)) throw Error("the examples do not belong to this fit");
  if (query.judge) return judge(examples, query);
  constexpr std::size_t usual_metrics = 6;
  return query.weights.size() == usual_metrics ? loss_of<usual_metrics>(examples, query)
                                               : loss_of<0>(examples, query);
}

void Judgement::add(const Answer& answer) {
  cycles += answer.at(0);
  agreed += answer.at(1);
  distance_sum += answer.at(2);
  nearest_sum += answer.at(3);
  for (std::size_t bin = 0; bin < bins; ++bin) histogram[bin] += answer.at(judgement_sums + bin);
}

}  // namespace trajudge::replay
