// Fits and judges by cross-validation.
#include "trajudge/replay/tuning.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "replay/tuning/newton.hpp"
#include "trajudge/base/error.hpp"

namespace trajudge::replay {
namespace {

constexpr std::size_t max_folds = 5;
constexpr std::size_t least_examples = 10;

/// The fit must take this share off the mean distance to count as better.
constexpr double least_gain = 0.01;

/// Successive cycles are much alike; about this many count as one piece of evidence.
constexpr double cycles_per_observation = 10;

double sum_of(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

/// Which cycles each fold leaves out: whole logs in turn, or stretches of the only one.
class Folds {
 public:
  explicit Folds(std::span<const std::size_t> examples) : examples_(examples) {}

  std::size_t logs() const { return examples_.size(); }
  std::size_t size() const { return logs() == 1 ? max_folds : std::min(logs(), max_folds); }

  /// With the cycles of `log` that `fold` leaves out. The fold size() leaves out none.
  Query query(std::size_t log, std::size_t fold) const {
    const std::size_t count = examples_[log];
    if (fold == size()) return {log};
    if (logs() == 1) return {log, false, count * fold / size(), count * (fold + 1) / size()};
    return {log, false, 0, log % size() == fold ? count : 0};
  }

  bool leaves_some(const Query& query) const {
    return query.end - query.first < examples_[query.log];
  }

 private:
  std::span<const std::size_t> examples_;
};

/// Runs fits side by side, the first without `first_fold` and so on.
void run_fits(std::span<NewtonFit> fits, std::size_t first_fold, const Folds& folds, Ask ask) {
  while (!std::ranges::all_of(fits, &NewtonFit::done)) {
    std::vector<Query> queries;
    std::vector<std::size_t> askers;
    for (std::size_t fit = 0; fit < fits.size(); ++fit) {
      for (std::size_t log = 0; !fits[fit].done() && log < folds.logs(); ++log) {
        Query query = folds.query(log, first_fold + fit);
        if (!folds.leaves_some(query)) continue;
        query.weights = fits[fit].trial();
        queries.push_back(std::move(query));
        askers.push_back(fit);
      }
    }
    const std::vector<Answer> answers = ask(queries);
    std::vector<Answer> sums(fits.size());
    for (std::size_t i = 0; i < queries.size(); ++i) {
      Answer& sum = sums[askers[i]];
      sum.resize(answers.at(i).size());
      std::ranges::transform(sum, answers[i], sum.begin(), std::plus());
    }
    for (std::size_t fit = 0; fit < fits.size(); ++fit) {
      if (!fits[fit].done()) fits[fit].step(sums[fit]);
    }
  }
}

/// With the sum of the old ones, to four digits. If the driver follows no metric, the old ones.
std::vector<double> presentable(std::vector<double> weights, const std::vector<double>& old) {
  const double sum = sum_of(weights);
  if (!(sum > 0)) return old;
  for (double& weight : weights) {
    const double scaled = weight / sum * sum_of(old);
    if (scaled < 1e-12 * sum_of(old)) {
      weight = 0;
    } else {
      const double unit = std::pow(10, 3 - std::floor(std::log10(scaled)));
      weight = std::round(scaled * unit) / unit;
    }
  }
  return weights;
}

void judge(std::span<const std::vector<double>> fitted, const std::vector<double>& old,
           const Folds& folds, Ask ask, Tuning& tuning) {
  std::vector<Query> queries;
  for (std::size_t log = 0; log < folds.logs(); ++log) {
    for (std::size_t fold = 0; fold < folds.size(); ++fold) {
      const Query part = folds.query(log, fold);
      if (part.first == part.end) continue;
      queries.push_back({log, true, part.first, part.end, old});
      queries.push_back({log, true, part.first, part.end, fitted[fold]});
    }
  }
  const std::vector<Answer> answers = ask(queries);
  tuning.logs.resize(folds.logs());
  for (std::size_t i = 0; i < queries.size(); i += 2) {
    for (BeforeAndAfter* trial : {&tuning.held_out, &tuning.logs[queries[i].log]}) {
      trial->before.add(answers.at(i));
      trial->after.add(answers.at(i + 1));
    }
  }
  const auto& [before, after] = tuning.held_out;
  tuning.improved = after.distance() < (1 - least_gain) * before.distance();
}

}  // namespace

Tuning tune_weights(const rank::EvaluationParameters& start, std::span<const std::size_t> examples,
                    Ask ask) {
  const std::size_t count = std::accumulate(examples.begin(), examples.end(), std::size_t{0});
  if (count < least_examples) {
    throw Error(fmt::format("tuning needs {} or more cycles with a known path, but has {}",
                            least_examples, count));
  }
  const Folds folds(examples);
  Tuning tuning{.folds = folds.size()};
  std::vector<double> old;
  for (const rank::MetricParameters& metric : start.metrics) {
    if (!metric.enable) continue;
    tuning.weights.push_back({metric.name, metric.weight});
    old.push_back(metric.weight);
  }
  std::vector<double> shares = old;
  for (double& share : shares) share /= sum_of(old);

  NewtonFit whole(shares, shares);
  run_fits({&whole, 1}, folds.size(), folds, ask);
  // Starting from the whole fit would be quicker, but could carry over what a fold must not see.
  std::vector<NewtonFit> fits(folds.size(), NewtonFit(shares, shares));
  run_fits(fits, 0, folds, ask);
  std::vector<std::vector<double>> by_fold;
  by_fold.reserve(fits.size());
  for (const NewtonFit& fit : fits) by_fold.push_back(presentable(fit.weights(), old));
  judge(by_fold, old, folds, ask, tuning);

  const std::vector<double> fitted = presentable(whole.weights(), old);
  const std::vector<double> errors = whole.standard_errors();
  for (std::size_t m = 0; m < old.size(); ++m) {
    TunedWeight& weight = tuning.weights[m];
    const auto [lowest, highest] =
        std::ranges::minmax(by_fold, {}, [m](const auto& weights) { return weights[m]; });
    weight.fitted = fitted[m];
    weight.lowest = lowest[m];
    weight.highest = highest[m];
    const double size = std::max(whole.weights()[m], shares[m] * sum_of(whole.weights()));
    weight.determined = errors[m] * std::sqrt(cycles_per_observation) < size / 2;
  }
  return tuning;
}

}  // namespace trajudge::replay
