#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "trajudge/replay/examples.hpp"

// The fit never sees an example. It asks each log for a few sums and adds them in the order of the
// logs, so the result does not depend on the thread or machine that holds each.
namespace trajudge::replay {

/// What the fit asks of one log.
struct Query {
  std::size_t log = 0;
  /// False asks for the loss and its derivatives, without the cycles from `first` up to `end`.
  /// True asks how the weights choose in just those cycles.
  bool judge = false;
  std::size_t first = 0;
  std::size_t end = 0;
  std::vector<double> weights;
};

using Answer = std::vector<double>;

/// Throws Error if the columns of `examples` do not fit each other or the query.
Answer answer(const ExamplesView& examples, const Query& query);

/// Gives the answer to each query, in their order.
using Ask = FunctionRef<std::vector<Answer>(std::span<const Query>)>;

/// How near some weights' choices come to the driver's.
struct Judgement {
  static constexpr double bin_width = 0.1;  ///< m
  static constexpr std::size_t bins = 100;

  double cycles = 0;
  double agreed = 0;        ///< Cycles in which the winner is the candidate nearest to the path.
  double distance_sum = 0;  ///< m, of the winners from the path
  double nearest_sum = 0;   ///< m, of the nearest candidates
  std::vector<double> histogram = std::vector<double>(bins);  ///< Of the winners' distances.

  double agreement() const { return agreed / cycles; }
  double distance() const { return distance_sum / cycles; }
  double nearest() const { return nearest_sum / cycles; }

  /// Adds the answer to a query that judges.
  void add(const Answer& answer);
};

/// The old and the fitted weights, on cycles that the fit did not see.
struct BeforeAndAfter {
  Judgement before;
  Judgement after;
};

struct TunedWeight {
  std::string metric;
  double before = 0;
  double fitted = 0;  ///< Rounded, and with the sum of the old weights.
  double lowest = 0;  ///< Among the fits that each left out a fold.
  double highest = 0;
  bool determined = true;  ///< Whether the data tell it from half or one and a half times itself.
};

struct Tuning {
  std::vector<TunedWeight> weights;
  std::size_t folds = 0;  ///< Groups of logs, or stretches of the only one.
  BeforeAndAfter held_out;
  std::vector<BeforeAndAfter> logs;
  bool improved = false;  ///< Otherwise the old weights should stay.
};

/// Fits the weights of the enabled metrics to logs with these numbers of examples, and judges the
/// fit by cross-validation. Throws Error if there are too few examples.
Tuning tune_weights(const rank::EvaluationParameters& start, std::span<const std::size_t> examples,
                    Ask ask);

}  // namespace trajudge::replay
