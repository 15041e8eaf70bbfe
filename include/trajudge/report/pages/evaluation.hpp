#pragma once

#include "trajudge/report/evaluation.hpp"
#include "trajudge/report/page.hpp"

// The sections of ape, rpe, drift, nees, traj and res. Each needs at least one result.
namespace trajudge::report {

Section errors_section(std::span<const evaluate::Evaluation<evaluate::PoseErrors>> evaluations,
                       const evaluate::MatchOptions& matching,
                       const std::optional<evaluate::PairOptions>& pairing);

Section drift_section(std::span<const evaluate::Evaluation<evaluate::Drift>> evaluations,
                      const evaluate::MatchOptions& matching);

Section nees_section(std::span<const evaluate::Evaluation<evaluate::Nees>> evaluations,
                     const evaluate::MatchOptions& matching);

Section paths_section(std::span<const evaluate::SummarizedPath> paths);

Section results_section(std::span<const io::SavedResult> results);

}  // namespace trajudge::report
