#include "commands/rank_printer.hpp"

#include <fmt/format.h>

#include "trajudge/base/error.hpp"
#include "trajudge/io/plugins.hpp"
#include "trajudge/report/rank_cycle.hpp"
#include "trajudge/report/rank_json.hpp"
#include "trajudge/report/rank_summary.hpp"
#include "trajudge/report/text.hpp"

namespace trajudge::cli {

void RankPrinter::add_options(Command& command) {
  command.takes_parameters = true;
  command.takes_report = true;
  command.takes_plugins = true;
  command.figure_keys = report::keys_of(report::rank_figures({}));
  command.options.push_back(
      {"--cycle", "N", &only_cycle_, "Print only cycle N, in full; the first is 0"});
  command.options.push_back(
      {"--changes", "", &only_changes_, "Print only the changes of winner, all of them"});
}

bool RankPrinter::print_cycle(Invocation& invocation, const replay::RankedCycle& step,
                              double progress) {
  const SharedFlags& flags = invocation.flags();
  invocation.progress(progress);
  const bool is_the_cycle = only_cycle_ == step.index;
  const bool is_a_change = only_changes_ && step.change;
  if (flags.json && (is_the_cycle || is_a_change || (!only_cycle_ && !only_changes_))) {
    json_.clear();
    report::write_rank_record(json_, step, flags.timing);
    invocation.print(json_.text());
  } else if (is_the_cycle) {
    invocation.print(report::cycle_scores_text(step) + '\n' + report::cycle_findings_text(step) +
                     report::cycle_metrics_text(step));
    if (step.change) invocation.print('\n' + report::change_line(step));
    invocation.print_timing(step.compute_time);
  } else if (is_a_change) {
    invocation.print(report::change_line(step));
  }
  return !is_the_cycle || only_changes_ || invocation.must_finish();
}

void RankPrinter::check_choice(const replay::RankSummary& summary) const {
  if (only_cycle_ >= summary.cycles) {
    throw Error(fmt::format("--cycle {}: the log has {}; choose from 0 to {}", *only_cycle_,
                            report::counted(summary.cycles, "cycle"), summary.cycles - 1));
  }
}

report::Figures RankPrinter::print_summary(Invocation& invocation,
                                           const jobs::RankOutcome& outcome) const {
  const replay::RankSummary& summary = outcome.summary;
  check_choice(summary);
  if (shows_summary(invocation)) {
    invocation.print(report::rank_summary_text(summary, outcome.topic));
    invocation.print_timing(summary.compute_time);
  }
  return report::rank_figures(summary);
}

jobs::RankerSetup ranker_setup(const SharedFlags& flags) {
  const replay::Registries registries = io::load_plugins(flags.plugins);
  return {flags.parameter_files, flags.overrides, flags.threads, registries.metrics,
          registries.checks};
}

}  // namespace trajudge::cli
