#include "trajudge/report/rank_cycle.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <tuple>

#include "trajudge/report/findings.hpp"
#include "trajudge/report/table.hpp"
#include "trajudge/report/text.hpp"

namespace trajudge::report {
namespace {

std::string figure(double value) { return fmt::format("{:.4f}", value); }

std::string term_text(rank::Term term, std::string_view metric) {
  return fmt::format("{}{}{}", meaning_of(term), metric.empty() ? "" : ", mostly ", metric);
}

std::string place_of(const replay::RankedCycle& step) {
  return fmt::format("Cycle {} at {} s", step.index, format_seconds(step.cycle.stamp));
}

}  // namespace

std::vector<std::size_t> order_of_merit(const rank::RankerResult& result) {
  std::vector<std::size_t> order(result.candidates.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t i) {
    const bool runner_up = result.margin && result.margin->over == i;
    const rank::ScoredTrajectory& scored = result.candidates[i];
    return std::tuple(i != result.best_index, !runner_up, scored.invalid.has_value(), -scored.score,
                      i);
  });
  return order;
}

std::string verdict(const replay::RankedCycle& step) {
  const rank::RankerResult& result = step.result;
  if (!result.best_index) return "there is no valid candidate";
  const CandidateBatch& candidates = step.cycle.candidates;
  std::string text = candidates.info(*result.best_index).id;
  if (const auto& margin = result.margin) {
    text += fmt::format(
        " beats {} by {:.3g}, decided by {}", candidates.info(margin->over).id, margin->score,
        term_text(margin->term, margin->metric ? result.metric_names[*margin->metric] : ""));
  } else {
    text += " is the only valid candidate";
  }
  if (result.status == rank::Status::unsafe) {
    text += fmt::format("; UNSAFE, as it is {}", to_string(result.best_trajectory_info()->risk));
  }
  if (result.status == rank::Status::unchecked) text += "; UNCHECKED for collisions";
  return text;
}

std::string cycle_scores_text(const replay::RankedCycle& step) {
  const rank::RankerResult& result = step.result;
  std::string heading = fmt::format("{}: {}.\n", place_of(step), printable(verdict(step)));
  if (result.candidates.empty()) return heading;

  Table table({{"candidate"},
               {"generator"},
               {"risk"},
               {"score", Align::right},
               {"safety", Align::right},
               {"source", Align::right},
               {"quality", Align::right}});
  for (const std::size_t i : order_of_merit(result)) {
    const CandidateInfo& info = step.cycle.candidates.info(i);
    const rank::ScoredTrajectory& scored = result.candidates[i];
    if (scored.invalid) {
      table.add_row({info.id, generator_cell(info.id, info.generator),
                     fmt::format("invalid: {}", to_string(*scored.invalid))});
      continue;
    }
    table.add_row({info.id, generator_cell(info.id, info.generator),
                   std::string(to_string(scored.risk)), figure(scored.score),
                   figure(scored.safety_penalty), figure(scored.source_penalty),
                   result.quality_skipped ? "-" : figure(scored.quality_penalty)});
  }
  return fmt::format("{}{}  score = 1 - {:.3f} safety - {:.3f} source - {:.3f} quality\n", heading,
                     table.text(), result.shares.safety, result.shares.source,
                     result.shares.quality);
}

std::string cycle_findings_text(const replay::RankedCycle& step) {
  return findings_text(step, order_of_merit(step.result));
}

std::string cycle_metrics_text(const replay::RankedCycle& step) {
  const rank::RankerResult& result = step.result;
  if (!result.best_index) return {};
  if (result.quality_skipped) {
    return fmt::format("Quality was skipped: {}.\n", meaning_of(*result.quality_skipped));
  }
  // Each name is broken before its last word, so that six metrics fit a terminal.
  std::vector<Column> columns(1);
  std::vector<std::string> last_words{"candidate"};
  std::vector<std::string> weights{"(weight)"};
  for (std::size_t metric = 0; metric < result.metric_names.size(); ++metric) {
    const std::string& name = result.metric_names[metric];
    const std::size_t capital = name.find_last_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ");
    const std::size_t split = capital == std::string::npos ? 0 : capital;
    columns.push_back({name.substr(0, split), Align::right});
    last_words.push_back(name.substr(split));
    weights.push_back(figure(result.metric_weights[metric]));
  }
  Table table(columns);
  table.add_row(last_words);
  for (const std::size_t i : order_of_merit(result)) {
    if (result.candidates[i].invalid) continue;
    std::vector<std::string> row{step.cycle.candidates.info(i).id};
    for (const double value : result.metrics(i)) row.push_back(figure(value));
    table.add_row(row);
  }
  table.add_row(weights);
  return "Metrics, from 0 (worst) to 1; the quality penalty is 1 less their weighted mean\n" +
         table.text();
}

std::string change_line(const replay::RankedCycle& step) {
  const replay::WinnerChange& change = *step.change;
  return printable(fmt::format("{}: {} -> {}; {}", place_of(step), change.from, change.to,
                               reason_for(change))) +
         '\n';
}

std::string reason_for(const replay::WinnerChange& change) {
  if (change.cause == replay::WinnerChange::Cause::not_offered)
    return change.from + " is no longer offered";
  if (change.invalid)
    return fmt::format("{} is invalid: {}", change.from, to_string(*change.invalid));

  std::string term = term_text(*change.term, change.metric);
  if (change.was_invalid) return fmt::format("{}: {} is valid again", term, change.to);
  if (change.was_risk) {
    return fmt::format("{}: {} is no longer {}", term, change.to, to_string(*change.was_risk));
  }
  if (change.term == rank::Term::safety) {
    return fmt::format("{}: {} is {}", term, change.from, to_string(change.from_risk));
  }
  if (change.term == rank::Term::source) {
    return fmt::format("{}: {} has the preferred planner", term, change.to);
  }
  return term;
}

std::string generator_cell(const std::string& id, const std::string& generator) {
  return id.starts_with(generator) ? std::string() : generator;
}

std::string_view meaning_of(Invalid reason) {
  switch (reason) {
    case Invalid::not_finite:
      return "a NaN or an infinity";
    case Invalid::time_order:
      return "a time that decreases";
    case Invalid::too_short:
      return "fewer than two points in time";
    case Invalid::out_of_reach:
      return "too far from the ego pose, or facing away";
  }
  return {};
}

std::string_view meaning_of(rank::QualitySkipped reason) {
  switch (reason) {
    case rank::QualitySkipped::disabled:
      return "it is off; --set evaluation.enable=true turns it on";
    case rank::QualitySkipped::no_ego:
      return "there is no ego pose";
    case rank::QualitySkipped::no_route:
      return "there is no route";
    case rank::QualitySkipped::no_objects:
      return "the objects are unknown";
  }
  return {};
}

std::string_view meaning_of(rank::Term term) {
  if (term == rank::Term::tie_lower_risk) return "lower risk in a tie";
  if (term == rank::Term::tie_input_order) return "input order in a tie";
  return to_string(term);
}

}  // namespace trajudge::report
