#include "trajudge/jobs/inspect.hpp"

#include <memory>

#include "commands/commands.hpp"

namespace trajudge::cli {

Command inspect_command() {
  const auto job = std::make_shared<jobs::InspectJob>();
  const auto in_full = std::make_shared<bool>(false);
  Command command{
      .name = "inspect",
      .purpose = "Say what a file holds, run whatever applies to it, and list what is wrong",
      .examples = {"trajudge inspect my_bag --report my_bag.html",
                   "trajudge inspect walk.csv --urdf robot.urdf",
                   "trajudge inspect my_bag --json --fail-above problems=0"},
      .options =
          {{.names = "FILE",
            .target = &job->file,
            .help =
                "A bag, log, table, array, result, map, route, parameter file, URDF or scenario",
            .file = FileUse::input,
            .required = true},
           {"--all", "", in_full.get(), "List every row, and also gaps and parameters"},
           {"--map", "FILE", &job->map,
            "For cycles and routes a Lanelet2 map, for queries a ROS map", FileUse::input},
           {"--route", "FILE.yaml", &job->route, "For cycles and Lanelet2 maps", FileUse::input},
           {"--urdf", "FILE", &job->urdf, "The limits of a table's joints", FileUse::input},
           {"--rate", "HZ", &job->rate_hz, "Frames per second, for joints without time"}},
      .takes_parameters = true,
      .takes_topics = true,
      .takes_report = true,
      .figure_keys = report::keys_of(report::inspection_figures({}))};
  command.run = [job, in_full](Invocation& invocation) {
    const SharedFlags& flags = invocation.flags();
    job->parameter_files = flags.parameter_files;
    job->overrides = flags.overrides;
    job->topics = flags.topics;
    job->program = flags.program;
    job->threads = flags.threads;
    job->report = invocation.wants_report();
    report::Inspection inspection =
        jobs::inspect(*job, [&](double share) { invocation.progress(share); });
    invocation.print(flags.json ? report::inspection_json(inspection, flags.timing)
                                : report::inspection_text(inspection, *in_full));
    invocation.print_timing(std::chrono::duration<double, std::micro>(inspection.compute_us));
    report::Figures figures = report::inspection_figures(inspection);
    if (job->report) invocation.write_report(report::inspection_page(std::move(inspection)));
    return figures;
  };
  return command;
}

}  // namespace trajudge::cli
