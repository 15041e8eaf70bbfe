#pragma once

#include <string>
#include <string_view>

#include "trajudge/replay/rank_summary.hpp"
#include "trajudge/report/figures.hpp"

namespace trajudge::report {

/// One screen, however long the log. `topic` is that of the candidates, if they came from a bag.
std::string rank_summary_text(const replay::RankSummary& summary, std::string_view topic = {});

/// The same keys for every summary.
Figures rank_figures(const replay::RankSummary& summary);

/// The lines of it about unsafe cycles, invalid candidates and the validator.
std::string risks_text(const replay::RankSummary& summary);

}  // namespace trajudge::report
