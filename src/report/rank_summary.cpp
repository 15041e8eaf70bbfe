#include "trajudge/report/rank_summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "trajudge/report/findings.hpp"
#include "trajudge/report/rank_cycle.hpp"
#include "trajudge/report/table.hpp"
#include "trajudge/report/text.hpp"

namespace trajudge::report {
namespace {

using replay::RankSummary;

constexpr std::size_t max_rows = 8;

/// The entries of a map with the highest `count`, as many as a table shows.
template <class Map>
std::vector<const typename Map::value_type*> most_frequent(const Map& map) {
  std::vector<const typename Map::value_type*> entries;
  entries.reserve(map.size());
  for (const auto& entry : map) entries.push_back(&entry);
  std::ranges::sort(entries, [](const auto* a, const auto* b) {
    return std::tie(b->second.count, a->first) < std::tie(a->second.count, b->first);
  });
  entries.resize(std::min(entries.size(), max_rows));
  return entries;
}

/// Such as "cycles 3, 10-14 and later".
std::string where(const replay::CycleSet& cycles) {
  std::vector<std::string> stretches;
  stretches.reserve(cycles.stretches.size());
  for (const auto& [first, last] : cycles.stretches) {
    stretches.push_back(first == last ? fmt::to_string(first) : fmt::format("{}-{}", first, last));
  }
  return fmt::format("{} {}{}", cycles.count == 1 ? "cycle" : "cycles", fmt::join(stretches, ", "),
                     cycles.complete ? "" : " and later");
}

std::string heading(const RankSummary& summary, std::string_view topic) {
  std::string text = fmt::format("Ranked {} in {}", counted(summary.candidates, "candidate"),
                                 counted(summary.cycles, "cycle"));
  if (summary.elapsed > 0) text += fmt::format(" over {:.1f} s", summary.elapsed);
  if (!topic.empty()) text += " from " + printable(topic);
  return text + ".\n";
}

std::string winners(const RankSummary& summary) {
  if (summary.wins.empty()) return {};
  Table table({{"winner"}, {"generator"}, {"cycles", Align::right}, {"share", Align::right}});
  const auto add_row = [&](const std::string& id, const RankSummary::Wins& wins) {
    const double share = static_cast<double>(wins.count) / static_cast<double>(summary.cycles);
    table.add_row({id, generator_cell(id, wins.generator), fmt::to_string(wins.count),
                   fmt::format("{:.1f}%", 100 * share)});
  };
  std::size_t rest = summary.cycles - summary.no_candidate.count;
  for (const auto* entry : most_frequent(summary.wins)) {
    add_row(entry->first, entry->second);
    rest -= entry->second.count;
  }
  if (rest > 0) add_row("(others)", {.count = rest});
  return '\n' + table.text();
}

std::string changes_in_order(const RankSummary& summary) {
  Table table({{"cycle", Align::right}, {"after", Align::right}, {"from"}, {"to"}, {"why"}});
  for (const auto& [change, moment, count] : summary.first_changes) {
    table.add_row({fmt::to_string(moment.cycle), fmt::format("{:.1f} s", moment.elapsed),
                   change.from, change.to, reason_for(change)});
  }
  return table.text();
}

std::string changes_by_kind(const RankSummary& summary) {
  Table table({{"times", Align::right}, {"first cycle", Align::right}, {"from"}, {"to"}, {"why"}});
  std::size_t rest = summary.changes;
  for (const auto* entry : most_frequent(summary.change_kinds)) {
    const auto& [change, first, count] = entry->second;
    table.add_row({fmt::to_string(count), fmt::to_string(first.cycle), change.from, change.to,
                   reason_for(change)});
    rest -= count;
  }
  if (rest > 0) table.add_row({fmt::to_string(rest), "", "(others)"});
  return table.text();
}

std::string changes(const RankSummary& summary) {
  if (summary.changes == 0) return "\nChanges of winner: none\n";
  const bool all_listed = summary.changes == summary.first_changes.size();
  return fmt::format("\nChanges of winner: {}, of which {} to another generator{}\n{}\n",
                     summary.changes, summary.generator_changes,
                     all_listed ? "" : " (--changes lists each)",
                     all_listed ? changes_in_order(summary) : changes_by_kind(summary));
}

std::string count_line(std::string_view label, const replay::CycleSet& cycles) {
  if (cycles.count == 0) return fmt::format("{}: none\n", label);
  return fmt::format("{}: {} ({})\n", label, cycles.count, where(cycles));
}

std::string troubles(const RankSummary& summary) {
  std::string text = count_line("Unsafe cycles", summary.unsafe);
  if (summary.unchecked.count > 0) {
    text += count_line("Cycles whose winner nobody checked for collisions", summary.unchecked);
  }
  if (summary.no_candidate.count > 0) {
    text += count_line("Cycles with no valid candidate", summary.no_candidate);
  }
  if (summary.invalid.empty()) return text + "Invalid candidates: none\n";
  text += fmt::format("Invalid candidates: {}\n", summary.invalid_candidates());
  for (const auto& [reason, invalids] : summary.invalid) {
    text += fmt::format("  {} {} ({}) in {}, first {}\n", invalids.count, to_string(reason),
                        meaning_of(reason), where(invalids.cycles), printable(invalids.first_id));
  }
  return text;
}

std::string validation(const RankSummary& summary) {
  if (summary.validated == 0) return {};
  std::string text = fmt::format("Validated candidates: {}{}\n", summary.validated,
                                 summary.flagged.empty() ? ", with no findings" : "");
  for (const auto& [check, flagged] : summary.flagged) {
    text += fmt::format("  {} with {}{}; {}\n", flagged.candidates, printable(check),
                        flagged.shadow ? " (shadow)" : "",
                        flagged.winners.count == 0 ? "never the winner"
                                                   : "the winner in " + where(flagged.winners));
  }
  for (const auto& [check, rule, missing, cycles] : summary.not_run) {
    text += printable(fmt::format("  {} was not run in {}: no {}", name_of({check, rule, missing}),
                                  counted(cycles, "cycle"), missing)) +
            '\n';
  }
  return text;
}

std::string what_counted(const RankSummary& summary) {
  std::string text;
  std::vector<std::string> terms;
  terms.reserve(summary.decided_by.size());
  for (const auto& [term, count] : summary.decided_by) {
    terms.push_back(fmt::format("{} {}", meaning_of(term), count));
  }
  if (!terms.empty()) text += fmt::format("Cycles decided by: {}\n", fmt::join(terms, ", "));
  for (const auto& [reason, count] : summary.quality_skipped) {
    text +=
        fmt::format("Quality was skipped in {}: {}\n", counted(count, "cycle"), meaning_of(reason));
  }
  if (!summary.metric_spreads.empty()) {
    const std::string idle = fmt::format("{}", fmt::join(summary.idle_metrics(), ", "));
    text +=
        fmt::format("Metrics that separated nobody: {}\n", idle.empty() ? "none" : printable(idle));
  }
  return text;
}

}  // namespace

std::string risks_text(const RankSummary& summary) {
  return troubles(summary) + validation(summary);
}

std::string rank_summary_text(const RankSummary& summary, std::string_view topic) {
  return heading(summary, topic) + winners(summary) + changes(summary) + risks_text(summary) +
         what_counted(summary);
}

Figures rank_figures(const RankSummary& summary) {
  std::size_t quality_skipped = 0;
  for (const auto& [reason, count] : summary.quality_skipped) quality_skipped += count;
  const auto figure = [](const char* key, std::size_t count) {
    return Figure{key, static_cast<double>(count)};
  };
  return {figure("cycles", summary.cycles),
          figure("candidates", summary.candidates),
          figure("changes", summary.changes),
          figure("generator_changes", summary.generator_changes),
          figure("unsafe", summary.unsafe.count),
          figure("unchecked", summary.unchecked.count),
          figure("validated", summary.validated),
          figure("no_candidate", summary.no_candidate.count),
          figure("invalid", summary.invalid_candidates()),
          figure("quality_skipped", quality_skipped),
          figure("idle_metrics", summary.idle_metrics().size())};
}

}  // namespace trajudge::report
