#include <fmt/format.h>

#include <memory>

#include "commands/commands.hpp"
#include "commands/rank_printer.hpp"
#include "trajudge/replay/demo_drive.hpp"
#include "trajudge/report/rank_cycle.hpp"
#include "trajudge/report/table.hpp"
#include "trajudge/report/text.hpp"

namespace trajudge::cli {
namespace {

std::string what_next(const std::string& program) {
  report::Table table({{}, {}});
  table.add_row({program + " demo --cycle 150", "# one cycle, with every metric"});
  table.add_row({program + " demo --set safety.scale=0", "# what if risk did not count?"});
  table.add_row({program + " rank MY_BAG --map MY_MAP.osm", "# your own recording"});
  return "Try next:\n" + table.text();
}

report::Figures run_demo(const jobs::DemoJob& job, RankPrinter& printer, Invocation& invocation) {
  std::string first_change;
  jobs::RankOutcome outcome = jobs::rank_demo(
      job, invocation.warnings(), [&](const replay::RankedCycle& step, double progress) {
        if (step.change && first_change.empty())
          first_change = report::cycle_scores_text(step) + report::cycle_findings_text(step);
        return printer.print_cycle(invocation, step, progress);
      });
  const bool tells_story = printer.shows_summary(invocation);
  if (tells_story) invocation.print(replay::DemoDrive::story);
  report::Figures figures = printer.print_summary(invocation, outcome);
  if (tells_story) invocation.print('\n' + first_change + what_next(invocation.flags().program));
  invocation.write_report(std::move(outcome.report));
  if (tells_story && job.report) {
    invocation.print(fmt::format("\nTo watch the drive, open {} in a browser.\n",
                                 report::printable(invocation.flags().report->string())));
  }
  return figures;
}

}  // namespace

Command demo_command() {
  const auto job = std::make_shared<jobs::DemoJob>();
  const auto printer = std::make_shared<RankPrinter>();
  Command command{.name = "demo",
                  .purpose = "Rank the planners of a generated drive; it needs no files",
                  .examples = {"trajudge demo", "trajudge demo --log drive.jsonl"},
                  .options = {{"--log", "FILE.jsonl", &job->log,
                               "Write the drive as input for 'trajudge rank'", FileUse::output}}};
  printer->add_options(command);
  command.run = [job, printer](Invocation& invocation) {
    job->ranker = ranker_setup(invocation.flags());
    job->report = invocation.wants_report();
    return run_demo(*job, *printer, invocation);
  };
  return command;
}

}  // namespace trajudge::cli
