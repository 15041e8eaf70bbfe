#include <fmt/format.h>

#include <algorithm>

#include "report/pages/rank_frame.hpp"
#include "trajudge/rank/tipping.hpp"
#include "trajudge/report/findings.hpp"
#include "trajudge/report/rank_cycle.hpp"

namespace trajudge::report {
namespace {

constexpr std::size_t first_metric_column = 7;

std::string figure(double value) { return fmt::format("{:.4f}", value); }

/// "Travel Distance" for "TravelDistance", so that a heading can wrap.
std::string in_words(std::string_view name) {
  std::string words;
  for (const char letter : name) {
    if (letter >= 'A' && letter <= 'Z' && !words.empty() && words.back() >= 'a') words += ' ';
    words += letter;
  }
  return words;
}

std::string evidence(const rank::RankerResult& result, const rank::Margin& margin) {
  const std::size_t best = *result.best_index;
  const rank::ScoredTrajectory& winner = result.candidates[best];
  const rank::ScoredTrajectory& other = result.candidates[margin.over];
  if (margin.term == rank::Term::safety || margin.term == rank::Term::tie_lower_risk) {
    return fmt::format(": {} against {}", to_string(winner.risk), to_string(other.risk));
  }
  if (margin.term == rank::Term::source) {
    return fmt::format(": its planner's penalty is {:g} against {:g}", winner.source_penalty,
                       other.source_penalty);
  }
  if (!margin.metric) return {};
  return fmt::format(", mostly {}: {:.4f} against {:.4f}", result.metric_names[*margin.metric],
                     result.metrics(best)[*margin.metric],
                     result.metrics(margin.over)[*margin.metric]);
}

std::string what_would_change_it(const std::optional<rank::TippingWeight>& weight) {
  if (!weight) return "No single weight would change that.";
  return fmt::format("They would change places with {} {} {:.4g} (now {:g}).", weight->key,
                     weight->tips_at > weight->now ? "above" : "below", weight->tips_at,
                     weight->now);
}

std::string why_it_lost(const replay::RankedCycle& step, std::size_t index,
                        const rank::RankerParameters& parameters) {
  const rank::RankerResult& result = step.result;
  const std::string& id = step.cycle.candidates.info(index).id;
  if (const auto& invalid = result.candidates[index].invalid) {
    return fmt::format("{} is invalid: {}.", id, meaning_of(*invalid));
  }
  const std::size_t best = *result.best_index;
  if (index == best) return id + " is the winner. Pick another candidate to see why it lost.";
  const rank::Margin margin = result.compare(best, index);
  return fmt::format("{} beats {} by {:.3g}, decided by {}{}. {}",
                     step.cycle.candidates.info(best).id, id, margin.score, meaning_of(margin.term),
                     evidence(result, margin),
                     what_would_change_it(rank::tipping_weight(result, parameters, best, index)));
}

Listing::Row candidate_row(const replay::RankedCycle& step, std::size_t index,
                           const rank::RankerParameters& parameters) {
  const rank::RankerResult& result = step.result;
  const rank::ScoredTrajectory& scored = result.candidates[index];
  const CandidateInfo& info = step.cycle.candidates.info(index);
  Listing::Row row{.cells = {info.id}, .notes = {why_it_lost(step, index, parameters)}};
  if (scored.invalid) {
    row.cells.push_back(fmt::format("invalid: {}", to_string(*scored.invalid)));
    return row;
  }
  const validate::Finding* worst = step.validation.worst_finding(index);
  row.cells.insert(row.cells.end(), {std::string(to_string(scored.risk)), figure(scored.score),
                                     figure(scored.safety_penalty), figure(scored.source_penalty),
                                     result.quality_skipped ? "" : figure(scored.quality_penalty),
                                     worst ? brief(*worst, step.cycle) : ""});
  for (const double value : result.metrics(index)) row.cells.push_back(figure(value));
  row.cells.resize(first_metric_column + result.metric_names.size());
  row.cells.push_back(generator_cell(info.id, info.generator));
  row.bars = {result.shares.safety * scored.safety_penalty,
              result.shares.source * scored.source_penalty,
              result.shares.quality * scored.quality_penalty};
  for (const validate::Finding& finding : step.validation.findings(index)) {
    row.notes.push_back(fmt::format("{}: {:.3g} {}, where the limit is {:.3g} ({}{}).",
                                    brief(finding, step.cycle), finding.value, finding.rule.unit,
                                    finding.limit, to_string(finding.risk),
                                    finding.shadow ? ", shadow" : ""));
  }
  return row;
}

std::string footnote(const replay::RankedCycle& step) {
  const rank::RankerResult& result = step.result;
  std::string text = fmt::format("score = 1 − {:.3f} safety − {:.3f} source − {:.3f} quality. ",
                                 result.shares.safety, result.shares.source, result.shares.quality);
  text += result.quality_skipped
              ? fmt::format("Quality was skipped: {}.", meaning_of(*result.quality_skipped))
              : "Metrics run from 0 (worst) to 1.";
  for (const validate::NotRun& skipped : step.validation.not_run) {
    text += fmt::format(" Not run: {} (no {}).", name_of(skipped), skipped.missing);
  }
  return text;
}

}  // namespace

Listing candidate_listing(const replay::RankedCycle& step, std::span<const std::size_t> order,
                          const rank::RankerParameters& parameters) {
  Listing listing{
      .title = order.size() > listed_candidates
                   ? fmt::format("The best {} of {} candidates", listed_candidates, order.size())
                   : "Candidates, best first",
      .columns = {{"candidate"},

                  {"risk"},
                  {"score", Align::right},
                  {"safety", Align::right},
                  {"source", Align::right},
                  {"quality", Align::right},
                  {"worst finding"}},
      .bar_names = {"lost to safety", "lost to source", "lost to quality"},
      .bars_after = 2,
      .picked = step.result.margin ? 1 : 0,
      .footnote = footnote(step)};
  for (const std::string& name : step.result.metric_names) {
    listing.columns.push_back({in_words(name), Align::right});
  }
  listing.columns.push_back({"generator"});
  for (const std::size_t index : order.first(std::min(order.size(), listed_candidates))) {
    // Where the winner changes, the question is why the last one lost.
    if (step.change && step.cycle.candidates.info(index).id == step.change->from) {
      listing.picked = listing.rows.size();
    }
    listing.rows.push_back(candidate_row(step, index, parameters));
  }
  return listing;
}

}  // namespace trajudge::report
