#include <fmt/format.h>

#include <memory>

#include "commands/commands.hpp"
#include "commands/evo_options.hpp"
#include "commands/plotter.hpp"
#include "trajudge/report/pages/evaluation.hpp"
#include "trajudge/report/text.hpp"

namespace trajudge::cli {

Command traj_command() {
  const auto job = std::make_shared<jobs::TrajectoryJob>();
  const auto full_check = std::make_shared<bool>(false);
  const Target::Reader already_so = [](const std::string&) {};
  Command command{
      .name = "traj",
      .purpose = "Describe, align, transform and convert trajectories, as evo_traj does",
      .examples = {"trajudge traj estimate.txt --full_check",
                   "trajudge traj my_bag /odom /tf:map.base_link --save_as_tum",
                   "trajudge traj estimate.txt --ref groundtruth.txt -as --save_as_kitti"},
      .options = {
          {"-f,--full_check", "", full_check.get(), "Add ends, periods, speeds and checks"},
          {"--ref", "REF", &job->reference, "The reference: a file, or a topic of the last bag",
           FileUse::input},
          {"--all_channels,--all_topics", "", &job->all_topics,
           "Take every pose topic of each bag"},
          {"--merge", "", &job->merge, "Join all but the reference, by time"},
          {"--sync", "", &job->sync, "Keep only poses that have a partner in the reference"},
          {"--transform_left", "FILE", &job->transform_left,
           "Change the world frame by a 4×4 matrix, or JSON with x y z qx qy qz qw",
           FileUse::input},
          {"--transform_right", "FILE", &job->transform_right, "Change the body frame likewise",
           FileUse::input},
          {"--invert_transform", "", &job->invert_transform, "Apply the inverse of either"},
          {"--propagate_transform", "", &job->propagate_transform,
           "Apply --transform_right after every step, so that it adds up"},
          {"--save_as_tum", "", &job->save_tum, "Write each as NAME.tum"},
          {"--save_as_kitti", "", &job->save_kitti, "Write each as NAME.kitti"},
          {"--save_as_bag", "", &job->save_bag, "Write all to the ROS 1 bag DATE.bag"},
          {"--save_as_bag2", "", &job->save_bag2, "Write all to the ROS 2 bag DATE"},
          {"--output_dir", "FOLDER", &job->folder, "Where those go, if not here"},
          {"--show_full_names", "", already_so, "Names are always shown as they were given"}}};
  add_matching_options(command, *job, "TRAJECTORY...");
  add_projection_option(command, *job);
  const auto plotter = std::make_shared<Plotter>();
  finish_command(
      command, [job, plotter, full_check](Invocation& invocation, bool overwrite) -> Printer {
        apply_shared_flags(invocation, *job);
        job->overwrite = overwrite;
        invocation.insist_on_finishing();
        jobs::TrajectoryOutcome outcome = jobs::trajectories(
            *job, [&](double share) { invocation.progress(share); }, invocation.warnings());
        if (invocation.wants_report())
          invocation.write_report(report::paths_section(outcome.paths));
        plotter->prepare(invocation.warnings(), [&](const report::PlotOptions& options) {
          return report::path_plots(outcome.paths, options);
        });
        return [full_check, outcome = std::move(outcome)](report::PrintOptions options) {
          options.verbose |= *full_check;
          options.compute_us = outcome.compute_us;
          report::Printout printout = report::print_paths(outcome.paths, options);
          for (const std::filesystem::path& path : outcome.written) {
            printout.text += fmt::format("Wrote {}\n", report::printable(path.string()));
          }
          return printout;
        };
      });
  plotter->serve_paths(command, *job);
  return command;
}

}  // namespace trajudge::cli
