#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "trajudge/rank/result.hpp"
#include "trajudge/trajectory/candidates.hpp"

namespace trajudge::replay {

/// Why the best candidate has another id than the last winner.
struct WinnerChange {
  /// What became of the last winner.
  enum class Cause : std::uint8_t { not_offered, invalid, outranked };

  std::string from;
  std::string to;
  bool same_generator = false;
  Cause cause = Cause::not_offered;
  std::optional<Invalid> invalid;  ///< For Cause::invalid.

  // For Cause::outranked.
  std::optional<rank::Term> term;
  std::string metric;  ///< For Term::quality.
  RiskLevel from_risk = RiskLevel::safe;

  /// What had held the new winner back in the cycle before, and no longer does.
  std::optional<Invalid> was_invalid;
  std::optional<RiskLevel> was_risk;

  friend bool operator==(const WinnerChange&, const WinnerChange&) = default;
};

/// Follows the winner from cycle to cycle. Cycles without one are passed over.
class WinnerTracker {
 public:
  /// The change that this cycle brings, if any.
  std::optional<WinnerChange> next(const CandidateBatchView& candidates,
                                   const rank::RankerResult& result);

 private:
  WinnerChange explain(const CandidateBatchView& candidates,
                       const rank::RankerResult& result) const;

  std::optional<CandidateInfo> winner_;
  // The cycle before, in parallel.
  std::vector<CandidateInfo> last_info_;
  std::vector<rank::ScoredTrajectory> last_scores_;
};

}  // namespace trajudge::replay
