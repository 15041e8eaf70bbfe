#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "trajudge/trajectory/risk.hpp"
#include "trajudge/trajectory/screening.hpp"

namespace trajudge::rank {

/// Scores this close are a tie, which the lower risk wins, and then the earlier candidate.
inline constexpr double score_tie = 1e-7;

enum class Status : std::uint8_t {
  ok,
  unsafe,        ///< The best candidate is `danger` or `fatal`.
  no_candidate,  ///< None was valid.
  unchecked      ///< The best is not known to be unsafe, but nobody has looked for collisions.
};

enum class QualitySkipped : std::uint8_t { disabled, no_ego, no_route, no_objects };

/// What separated two candidates: a term of the score, or the rule that broke their tie.
enum class Term : std::uint8_t { safety, source, quality, tie_lower_risk, tie_input_order };

std::string_view to_string(Status status);
std::string_view to_string(QualitySkipped reason);
std::string_view to_string(Term term);

/// One candidate's score and its terms. An invalid candidate has zeros.
struct ScoredTrajectory {
  double score = 0;
  double safety_penalty = 0;
  double source_penalty = 0;
  double quality_penalty = 0;
  RiskLevel risk = RiskLevel::fatal;  ///< As ranked: a candidate without one is `fatal`.
  std::optional<Invalid> invalid;
  bool unknown_generator = false;  ///< The source term is on and no prefix matched its name.
  bool times_derived = false;      ///< Its times were all 0.
};

/// By how much one candidate leads another, and why.
struct Margin {
  std::size_t over = 0;               ///< The index of the other candidate.
  double score = 0;                   ///< The difference of their scores.
  Term term = Term::tie_input_order;  ///< The term that gave the leader most.
  /// For Term::quality, the metric that gave the leader most: an index into `metric_names`.
  std::optional<std::size_t> metric;
};

/// What a penalty of 1 takes from the score. The three sum to 1.
struct TermShares {
  double safety = 0;
  double source = 0;
  double quality = 0;
};

/// One cycle's ranking with all its evidence.
struct RankerResult {
  Status status = Status::no_candidate;
  std::vector<ScoredTrajectory> candidates;  ///< In input order.
  std::optional<std::size_t> best_index;
  std::optional<Margin> margin;  ///< Of the best over the runner-up, if there is one.
  std::optional<QualitySkipped> quality_skipped;

  TermShares shares;
  std::vector<std::string> metric_names;  ///< The metrics that count, whether or not they ran.
  std::vector<double> metric_weights;     ///< Parallel to the names. They sum to 1.
  std::vector<double> metric_values;      ///< A row per candidate; empty if quality was skipped.

  /// A candidate's value of each metric, from 0 (worst) to 1. Empty if it has none.
  std::span<const double> metrics(std::size_t candidate) const;

  /// The best candidate's terms, or null.
  const ScoredTrajectory* best_trajectory_info() const {
    return best_index ? &candidates[*best_index] : nullptr;
  }

  /// Why `leader` ranks above `other`. Both must be valid.
  Margin compare(std::size_t leader, std::size_t other) const;
};

}  // namespace trajudge::rank
