#include "trajudge/jobs/drive.hpp"

#include <memory>

#include "commands/commands.hpp"
#include "trajudge/io/plugins.hpp"
#include "trajudge/report/drive.hpp"

namespace trajudge::cli {
namespace {

struct DriveWords {
  jobs::DriveJob job;
  std::vector<double> start;
  std::vector<double> goal;
};

Option pose_option(const std::string& name, std::vector<double>& numbers, const std::string& help) {
  return {.names = name,
          .value = "X,Y,YAW",
          .target = &numbers,
          .help = help,
          .required = true,
          .words = 3,
          .separator = ','};
}

Pose2 pose_of(const std::vector<double>& numbers) { return {numbers[0], numbers[1], numbers[2]}; }

void print(Invocation& invocation, const std::vector<replay::Trial>& trials) {
  const SharedFlags& flags = invocation.flags();
  if (flags.json) {
    io::JsonWriter json;
    for (const replay::Trial& trial : trials) report::write_drive_record(json, trial, flags.timing);
    invocation.print(json.text());
    return;
  }
  const replay::DriveResult& best = trials.front().result;
  invocation.print(trials.size() > 1 ? report::sweep_text(trials) : report::drive_text(best));
  invocation.print_timing(best.compute_time);
}

}  // namespace

Command drive_command() {
  const auto words = std::make_shared<DriveWords>();
  jobs::DriveJob& job = words->job;
  Command command{
      .name = "drive",
      .purpose = "Drive Nav2's DWB planner across a map, and compare its parameters",
      .examples =
          {"trajudge drive --map map.yaml --start=0,0,0 --goal=4,-2,1.57 --params nav2.yaml",
           "trajudge drive --map map.yaml --start=0,0,0 --goal=4,-2,0 --delay 0.3 --noise 0.02",
           "trajudge drive --map map.yaml --start=0,0,0 --goal=4,-2,0 --sweep sim_time=1,1.7,3"},
      .options = {{"--map", "MAP.yaml", &job.planner.map, "A ROS map, or a costmap", FileUse::input,
                   true},
                  pose_option("--start", words->start, "In the map's frame, in m and rad"),
                  pose_option("--goal", words->goal, "The same for the goal"),
                  {"--delay", "SECONDS", &job.options.delay,
                   "The time from a command to its effect"},
                  {"--noise", "METRES", &job.options.position_noise,
                   "The standard deviation of the position that the planner sees"},
                  {"--yaw-noise", "RAD", &job.options.yaw_noise, "The same for the heading"},
                  {"--seed", "N", &job.options.seed, "Selects the noise; the default is 0"},
                  {"--time-limit", "SECONDS", &job.options.time_limit,
                   "The default is a minute plus five times the path at top speed"},
                  {.names = "--sweep",
                   .value = "KEY=A,B,C",
                   .target = &job.sweeps,
                   .help = "Try these values of a parameter, and rank the drives; repeatable",
                   .repeatable = true},
                  {"--log", "FILE.jsonl", &job.log, "Write the steps of the (best) drive",
                   FileUse::output}},
      .takes_parameters = true,
      .takes_plugins = true,
      .takes_report = true,
      .figure_keys = report::keys_of(report::drive_figures({}))};

  command.run = [words](Invocation& invocation) {
    jobs::DriveJob& asked = words->job;
    asked.planner.parameter_files = invocation.flags().parameter_files;
    asked.planner.overrides = invocation.flags().overrides;
    asked.planner.critics = io::load_plugins(invocation.flags().plugins).critics;
    asked.threads = invocation.flags().threads;
    asked.start = pose_of(words->start);
    asked.goal = pose_of(words->goal);
    asked.report = invocation.wants_report();
    jobs::DriveOutcome outcome = jobs::drive(asked, invocation.warnings(),
                                             [&](double share) { invocation.progress(share); });
    print(invocation, outcome.trials);
    invocation.write_report(std::move(outcome.report));
    return report::drive_figures(outcome.trials.front().result);
  };
  return command;
}

}  // namespace trajudge::cli
