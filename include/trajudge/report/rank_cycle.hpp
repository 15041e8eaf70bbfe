#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "trajudge/replay/ranked_cycle.hpp"

// One cycle of a ranking, for a person.
namespace trajudge::report {

/// The winner, the runner-up, the others by score, and last the invalid ones.
std::vector<std::size_t> order_of_merit(const rank::RankerResult& result);

/// Who won and why, without a full stop. The ids are as the user gave them.
std::string verdict(const replay::RankedCycle& step);

/// Who won and why, then every candidate with its score and penalties, best first.
std::string cycle_scores_text(const replay::RankedCycle& step);

/// Every finding of the validator, and the checks that it could not run.
std::string cycle_findings_text(const replay::RankedCycle& step);

/// Every candidate's value of each metric, or why there are none.
std::string cycle_metrics_text(const replay::RankedCycle& step);

/// A line that says where the winner changed, and why. `step.change` must be set.
std::string change_line(const replay::RankedCycle& step);

/// Such as "safety: keep_lane is danger". The ids are as the user gave them, not made printable.
std::string reason_for(const replay::WinnerChange& change);

/// Empty if the id names the generator already, as in a bag.
std::string generator_cell(const std::string& id, const std::string& generator);

/// Such as "a NaN or an infinity".
std::string_view meaning_of(Invalid reason);
std::string_view meaning_of(rank::QualitySkipped reason);
std::string_view meaning_of(rank::Term term);

}  // namespace trajudge::report
