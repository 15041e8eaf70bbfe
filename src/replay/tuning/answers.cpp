// What one log tells the fit.
#include <algorithm>
#include <cmath>
#include <numeric>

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
class Loss {
 public:
  explicit Loss(std::span<const double> weights)
      : weights_(weights), size_(weights.size()), sums_(1 + size_ + size_ * size_) {}

  void add(const Example& example) {
    if (example.size() == 1) return;
    merits_.assign(example.distances.begin(), example.distances.end());
    example.subtract_costs(weights_, merits_);
    const double top = std::ranges::max(merits_);
    moments_.assign(sums_.size(), 0);
    row_.resize(size_);
    for (std::size_t i = 0; i < example.size(); ++i) {
      if (merits_[i] - top < negligible) continue;
      const double odds = std::exp(merits_[i] - top);
      moments_[0] += odds;
      for (std::size_t m = 0; m < size_; ++m) {
        row_[m] = example.cost(m, i);
        const double weighted = odds * row_[m];
        moments_[1 + m] += weighted;
        for (std::size_t n = 0; n <= m; ++n) moments_[pair(m, n)] += weighted * row_[n];
      }
    }
    const double total = moments_[0];
    sums_[0] += top + std::log(total) - std::ranges::min(example.distances);
    for (std::size_t m = 0; m < size_; ++m) {
      row_[m] = moments_[1 + m] / total;
      sums_[1 + m] -= row_[m];
      for (std::size_t n = 0; n <= m; ++n) {
        sums_[pair(m, n)] += moments_[pair(m, n)] / total - row_[m] * row_[n];
      }
    }
  }

  /// The loss, its gradient, and the lower triangle of its Hessian in a square, row by row.
  const Answer& sums() const { return sums_; }

 private:
  std::size_t pair(std::size_t m, std::size_t n) const { return 1 + size_ + m * size_ + n; }

  std::span<const double> weights_;
  std::size_t size_;
  Answer sums_;
  std::vector<double> merits_, moments_, row_;
};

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
  Loss loss(query.weights);
  for (std::size_t cycle = 0; cycle < examples.ends.size(); ++cycle) {
    if (cycle < query.first || cycle >= query.end) {
      loss.add(Example(examples, cycle, query.weights.size()));
    }
  }
  return loss.sums();
}

void Judgement::add(const Answer& answer) {
  cycles += answer.at(0);
  agreed += answer.at(1);
  distance_sum += answer.at(2);
  nearest_sum += answer.at(3);
  for (std::size_t bin = 0; bin < bins; ++bin) histogram[bin] += answer.at(judgement_sums + bin);
}

}  // namespace trajudge::replay
