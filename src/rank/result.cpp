#include "trajudge/rank/result.hpp"

#include <algorithm>
#include <array>

namespace trajudge::rank {
namespace {

template <class Enum, class... Names>
std::string_view name_of(Enum value, Names... names) {
  return std::array{names...}[static_cast<std::size_t>(value)];
}

}  // namespace

std::string_view to_string(Status status) {
  return name_of(status, "ok", "unsafe", "no_candidate", "unchecked");
}

std::string_view to_string(QualitySkipped reason) {
  return name_of(reason, "disabled", "no_ego", "no_route", "no_objects");
}

std::string_view to_string(Term term) {
  return name_of(term, "safety", "source", "quality", "tie_lower_risk", "tie_input_order");
}

std::span<const double> RankerResult::metrics(std::size_t candidate) const {
  if (quality_skipped || candidates[candidate].invalid) return {};
  return std::span(metric_values).subspan(candidate * metric_names.size(), metric_names.size());
}

Margin RankerResult::compare(std::size_t leader, std::size_t other) const {
  const ScoredTrajectory& ahead = candidates[leader];
  const ScoredTrajectory& behind = candidates[other];
  Margin lead{.over = other, .score = ahead.score - behind.score};
  if (lead.score <= score_tie) {
    lead.term = ahead.risk < behind.risk ? Term::tie_lower_risk : Term::tie_input_order;
    return lead;
  }
  const std::array gains{shares.safety * (behind.safety_penalty - ahead.safety_penalty),
                         shares.source * (behind.source_penalty - ahead.source_penalty),
                         shares.quality * (behind.quality_penalty - ahead.quality_penalty)};
  lead.term = static_cast<Term>(std::ranges::max_element(gains) - gains.begin());
  if (lead.term != Term::quality) return lead;

  double most = 0;
  for (std::size_t m = 0; m < metrics(leader).size(); ++m) {
    const double gain = metric_weights[m] * (metrics(leader)[m] - metrics(other)[m]);
    if (gain <= most) continue;
    most = gain;
    lead.metric = m;
  }
  return lead;
}

}  // namespace trajudge::rank
