// ape, rpe, drift and nees.

#include <memory>

#include "commands/commands.hpp"
#include "commands/evo_options.hpp"
#include "commands/plotter.hpp"
#include "trajudge/report/pages/evaluation.hpp"

namespace trajudge::cli {
namespace {

void finish_error_command(Command& command, const std::shared_ptr<jobs::PoseErrorJob>& job) {
  job->errors.keep_axes = false;
  command.options.insert(
      command.options.end(),
      {enum_option<evaluate::Relation>(
           "-r,--pose_relation", "NAME", job->errors.relation, "The error to measure",
           {evaluate::relation_names.begin(), evaluate::relation_names.end()}),
       {"--lambda", "L", &job->errors.lambda, "For -r weighted: m² per rad²; 1"},
       {.names = "--change_unit",
        .value = "UNIT",
        .target = &job->errors.unit,
        .help = "Give the error in",
        .choices = {"mm", "cm", "m", "km", "deg", "rad"}},
       {"--per_axis", "", &job->errors.keep_axes,
        "Give all statistics of each axis's signed error"},
       {"--save_results", "FILE.zip", &job->results, "Write a result for res or evo_res",
        FileUse::output}});
  add_judging_options(command, *job);
  add_projection_option(command, *job);
  const auto plotter = std::make_shared<Plotter>();
  finish_command(command, [job, plotter](Invocation& invocation, bool) -> Printer {
    apply_shared_flags(invocation, *job);
    auto evaluations = jobs::pose_errors(
        *job, [&](double share) { invocation.progress(share); }, invocation.warnings());
    if (invocation.wants_report()) {
      invocation.write_report(report::errors_section(evaluations, job->matching, job->pairing));
    }
    plotter->prepare(invocation.warnings(), [&](const report::PlotOptions& options) {
      return report::error_plots(
          evaluations, report::error_title(job->matching, job->pairing, evaluations.front().result),
          options);
    });
    return [job, evaluations = std::move(evaluations)](const report::PrintOptions& options) {
      return report::print_errors(evaluations, job->matching, job->pairing, options);
    };
  });
  plotter->serve_errors(command, *job);
}

}  // namespace

Command ape_command() {
  Command command{
      .name = "ape",
      .purpose = "Measure how far estimated poses are from a reference, as evo_ape does",
      .examples = {"trajudge ape groundtruth.txt estimate.txt -a",
                   "trajudge ape data.csv run1.txt run2.txt --align_yaw --format markdown",
                   "trajudge ape my_bag /ground_truth /tf:map.base_link --fail-above rmse=0.05"}};
  finish_error_command(command, std::make_shared<jobs::PoseErrorJob>());
  return command;
}

Command rpe_command() {
  const auto job = std::make_shared<jobs::PoseErrorJob>();
  evaluate::PairOptions& pairing = job->pairing.emplace();
  Command command{
      .name = "rpe",
      .purpose = "Measure the error of the motion over short stretches, as evo_rpe does",
      .examples = {"trajudge rpe groundtruth.txt estimate.txt -d 1 -u s",
                   "trajudge rpe kitti 00.txt estimate.txt -d 100 -u m --all_pairs"},
      .options = {{"-d,--delta", "DELTA", &pairing.delta, "The length of a stretch; 1"},
                  enum_option<evaluate::DeltaUnit>("-u,--delta_unit", "UNIT", pairing.unit,
                                                   "Frames, metres, degrees, radians or seconds",
                                                   {"f", "m", "d", "r", "s"}),
                  {"--all_pairs", "", &pairing.all_pairs, "Start a stretch at every pose"},
                  {"-t,--delta_tol", "SHARE", &pairing.tolerance,
                   "For --all_pairs: how far a stretch may miss its length; 0.1"},
                  {"--pairs_from_reference", "", &pairing.from_reference,
                   "Measure the stretches on the reference"}}};
  finish_error_command(command, job);
  return command;
}

Command drift_command() {
  const auto job = std::make_shared<jobs::DriftJob>();
  const Target::Reader read_lengths = [job](const std::string& word) {
    for (const std::string& part : split_list(word)) parse_word(part, job->drift.lengths);
  };
  Command command{
      .name = "drift",
      .purpose = "Measure odometry's error per distance travelled, as KITTI's benchmark does",
      .examples = {"trajudge drift 00.txt estimate.txt",
                   "trajudge drift data.csv estimate.txt --subtrajectories --lengths 5,10,20"},
      .options = {{"--lengths", "M,M,...", read_lengths, "Of the segments; 100,200,...,800"},
                  {"--subtrajectories", "", &job->drift.subtrajectories,
                   "Start a segment at every pose, by default of 10 to 50 % of the path"}},
      .figure_keys = {"t_rel_percent", "r_rel_deg_per_m"}};
  add_judging_options(command, *job);
  add_projection_option(command, *job);
  const auto plotter = std::make_shared<Plotter>();
  finish_command(command, [job, plotter](Invocation& invocation, bool) -> Printer {
    apply_shared_flags(invocation, *job);
    auto evaluations =
        jobs::drift(*job, [&](double share) { invocation.progress(share); }, invocation.warnings());
    if (invocation.wants_report()) {
      invocation.write_report(report::drift_section(evaluations, job->matching));
    }
    plotter->prepare(invocation.warnings(), [&](const report::PlotOptions& options) {
      return report::drift_plots(evaluations, options);
    });
    return [job, evaluations = std::move(evaluations)](const report::PrintOptions& options) {
      return report::print_drift(evaluations, job->matching, options);
    };
  });
  plotter->serve_drift(command, *job);
  return command;
}

Command nees_command() {
  const auto job = std::make_shared<jobs::EvaluateJob>();
  Command command{
      .name = "nees",
      .purpose = "Say whether a filter's covariances match its real errors",
      .examples = {"trajudge nees groundtruth.txt estimate_with_covariance.txt --align_yaw",
                   "trajudge nees my_bag /ground_truth /odometry/filtered"}};
  add_judging_options(command, *job);
  finish_command(command, [job](Invocation& invocation, bool) -> Printer {
    apply_shared_flags(invocation, *job);
    auto evaluations =
        jobs::nees(*job, [&](double share) { invocation.progress(share); }, invocation.warnings());
    if (invocation.wants_report()) {
      invocation.write_report(report::nees_section(evaluations, job->matching));
    }
    return [job, evaluations = std::move(evaluations)](const report::PrintOptions& options) {
      return report::print_nees(evaluations, job->matching, options);
    };
  });
  return command;
}

}  // namespace trajudge::cli
