#include <chrono>
#include <memory>

#include "commands/commands.hpp"
#include "commands/evo_options.hpp"
#include "commands/plotter.hpp"
#include "trajudge/report/pages/evaluation.hpp"

namespace trajudge::cli {

Command res_command() {
  const auto job = std::make_shared<jobs::ResultsJob>();
  Command command{
      .name = "res",
      .purpose = "Compare results that ape, rpe or evo saved, as evo_res does",
      .examples = {"trajudge res results/*.zip --save_table table.csv"},
      .options = {{.names = "ZIP",
                   .target = &job->files,
                   .help = "Files from --save_results",
                   .file = FileUse::input,
                   .required = true,
                   .repeatable = true},
                  {"--merge", "", &job->merge, "Pool all their errors into one result"},
                  {"--use_filenames", "", &job->use_filenames, "Name each result after its file"},
                  {"--ignore_title", "", &job->ignore_title,
                   "Do not warn of results that measure different things"}}};
  const auto plotter = std::make_shared<Plotter>();
  finish_command(command, [job, plotter](Invocation& invocation, bool) -> Printer {
    std::vector<io::SavedResult> results = jobs::read_results(*job, invocation.warnings());
    const auto start = std::chrono::steady_clock::now();
    results = jobs::arrange_results(*job, std::move(results));
    const double compute_us = 1e6 * to_seconds(std::chrono::steady_clock::now() - start);
    if (invocation.wants_report()) invocation.write_report(report::results_section(results));
    plotter->prepare(invocation.warnings(), [&](const report::PlotOptions& options) {
      return report::result_plots(results, options);
    });
    return [results = std::move(results), compute_us](report::PrintOptions options) {
      options.compute_us = compute_us;
      return report::print_results(results, options);
    };
  });
  plotter->serve_results(command, *job);
  return command;
}

}  // namespace trajudge::cli
