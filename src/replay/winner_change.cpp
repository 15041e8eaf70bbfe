#include "trajudge/replay/winner_change.hpp"

#include <span>

namespace trajudge::replay {
namespace {

/// Ids may repeat within a cycle. The best of those that share one speaks for them.
std::optional<std::size_t> best_with_id(const std::string& id, std::span<const CandidateInfo> info,
                                        std::span<const rank::ScoredTrajectory> scores) {
  std::optional<std::size_t> best;
  for (std::size_t i = 0; i < info.size(); ++i) {
    if (info[i].id != id) continue;
    if (!best || scores[*best].invalid || scores[i].score > scores[*best].score) best = i;
  }
  return best;
}

}  // namespace

std::optional<WinnerChange> WinnerTracker::next(const CandidateBatchView& candidates,
                                                const rank::RankerResult& result) {
  std::optional<WinnerChange> change;
  if (result.best_index) {
    const CandidateInfo& best = candidates.info[*result.best_index];
    if (winner_ && winner_->id != best.id) change = explain(candidates, result);
    winner_ = best;
  }
  last_info_.assign(candidates.info.begin(), candidates.info.end());
  last_scores_ = result.candidates;
  return change;
}

WinnerChange WinnerTracker::explain(const CandidateBatchView& candidates,
                                    const rank::RankerResult& result) const {
  const std::size_t best = *result.best_index;
  WinnerChange change{.from = winner_->id,
                      .to = candidates.info[best].id,
                      .same_generator = winner_->generator == candidates.info[best].generator};

  const auto loser = best_with_id(change.from, candidates.info, result.candidates);
  if (!loser) return change;
  change.invalid = result.candidates[*loser].invalid;
  change.cause = change.invalid ? WinnerChange::Cause::invalid : WinnerChange::Cause::outranked;
  if (change.invalid) return change;

  const rank::Margin margin = result.compare(best, *loser);
  change.term = margin.term;
  if (margin.metric) change.metric = result.metric_names[*margin.metric];
  change.from_risk = result.candidates[*loser].risk;
  if (const auto index = best_with_id(change.to, last_info_, last_scores_)) {
    const rank::ScoredTrajectory& before = last_scores_[*index];
    change.was_invalid = before.invalid;
    if (before.safety_penalty > result.candidates[best].safety_penalty)
      change.was_risk = before.risk;
  }
  return change;
}

}  // namespace trajudge::replay
