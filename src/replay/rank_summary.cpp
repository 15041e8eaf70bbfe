#include "trajudge/replay/rank_summary.hpp"

#include <algorithm>

namespace trajudge::replay {
namespace {

void add_win(RankSummary& summary, const CandidateInfo& winner) {
  if (summary.wins.size() == RankSummary::max_kinds && !summary.wins.contains(winner.id)) return;
  RankSummary::Wins& wins = summary.wins[winner.id];
  if (wins.count++ == 0) wins.generator = winner.generator;
}

void add_change(RankSummary& summary, const WinnerChange& change, Moment moment) {
  ++summary.changes;
  if (!change.same_generator) ++summary.generator_changes;
  if (summary.first_changes.size() < RankSummary::max_listed_changes) {
    summary.first_changes.push_back({change, moment});
  }
  const std::pair ids{change.from, change.to};
  const auto [first, last] = summary.change_kinds.equal_range(ids);
  const auto kind =
      std::find_if(first, last, [&](const auto& entry) { return entry.second.change == change; });
  if (kind != last) {
    ++kind->second.count;
  } else if (summary.change_kinds.size() < RankSummary::max_kinds) {
    summary.change_kinds.insert({ids, {change, moment}});
  }
}

void add_candidates(RankSummary& summary, const RankedCycle& step) {
  for (std::size_t i = 0; i < step.result.candidates.size(); ++i) {
    const CandidateInfo& info = step.cycle.candidates.info(i);
    if (const auto reason = step.result.candidates[i].invalid) {
      RankSummary::Invalids& invalids = summary.invalid[*reason];
      if (invalids.count++ == 0) invalids.first_id = info.id;
      invalids.cycles.add(step.index);
    }
  }
}

void add_validation(RankSummary& summary, const RankedCycle& step) {
  for (std::size_t i = 0; i < step.validation.candidates.size(); ++i) {
    if (!step.validation.candidates[i].risk || step.result.candidates[i].invalid) continue;
    ++summary.validated;
    std::string_view last_check;
    for (const validate::Finding& finding : step.validation.findings(i)) {
      if (std::exchange(last_check, finding.check) == finding.check) continue;
      auto entry = summary.flagged.find(finding.check);
      if (entry == summary.flagged.end()) {
        entry =
            summary.flagged.emplace(finding.check, RankSummary::Flagged{.shadow = finding.shadow})
                .first;
      }
      ++entry->second.candidates;
      if (step.result.best_index == i) entry->second.winners.add(step.index);
    }
  }
  for (const validate::NotRun& skipped : step.validation.not_run) {
    const auto known =
        std::ranges::find(summary.not_run, skipped, [](const RankSummary::Skipped& entry) {
          return validate::NotRun{entry.check, entry.rule, entry.missing};
        });
    if (known != summary.not_run.end()) {
      ++known->cycles;
    } else {
      summary.not_run.push_back(
          {std::string(skipped.check), std::string(skipped.rule), std::string(skipped.missing), 1});
    }
  }
}

void add_metric_spreads(RankSummary& summary, const rank::RankerResult& result) {
  if (result.quality_skipped || !result.margin) return;
  if (summary.metric_spreads.empty()) {
    for (const std::string& name : result.metric_names) summary.metric_spreads.push_back({name});
  }
  const std::size_t metrics = std::min(summary.metric_spreads.size(), result.metric_names.size());
  for (std::size_t metric = 0; metric < metrics; ++metric) {
    double least = result.metrics(*result.best_index)[metric];
    double most = least;
    for (std::size_t i = 0; i < result.candidates.size(); ++i) {
      if (result.candidates[i].invalid) continue;
      const double value = result.metrics(i)[metric];
      least = std::min(least, value);
      most = std::max(most, value);
    }
    double& widest = summary.metric_spreads[metric].widest;
    widest = std::max(widest, most - least);
  }
}

}  // namespace

void CycleSet::add(std::size_t cycle) {
  if (cycle < end_) return;
  end_ = cycle + 1;
  ++count;
  if (!stretches.empty() && stretches.back().last + 1 == cycle) {
    stretches.back().last = cycle;
  } else if (stretches.size() < max_stretches) {
    stretches.push_back({cycle, cycle});
  } else {
    complete = false;
  }
}

void RankSummary::add(const RankedCycle& step) {
  const rank::RankerResult& result = step.result;
  if (cycles++ > 0) elapsed += std::max(0.0, to_seconds(step.cycle.stamp - last_stamp));
  last_stamp = step.cycle.stamp;
  candidates += result.candidates.size();
  compute_time += step.compute_time;

  if (result.best_index) add_win(*this, step.cycle.candidates.info(*result.best_index));
  if (result.margin) ++decided_by[result.margin->term];
  if (step.change) add_change(*this, *step.change, {step.index, elapsed});
  if (result.status == rank::Status::unsafe) unsafe.add(step.index);
  if (result.status == rank::Status::unchecked) unchecked.add(step.index);
  if (result.status == rank::Status::no_candidate) no_candidate.add(step.index);
  if (result.quality_skipped && result.best_index) ++quality_skipped[*result.quality_skipped];
  add_candidates(*this, step);
  add_validation(*this, step);
  add_metric_spreads(*this, result);
}

std::size_t RankSummary::invalid_candidates() const {
  std::size_t count = 0;
  for (const auto& [reason, invalids] : invalid) count += invalids.count;
  return count;
}

std::vector<std::string> RankSummary::idle_metrics() const {
  std::vector<std::string> names;
  for (const MetricSpread& spread : metric_spreads) {
    if (spread.widest < least_separation) names.push_back(spread.name);
  }
  return names;
}

}  // namespace trajudge::replay
