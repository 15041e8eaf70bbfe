#include "trajudge/jobs/smooth.hpp"

#include <memory>
#include <ranges>

#include "commands/commands.hpp"
#include "trajudge/base/text.hpp"
#include "trajudge/report/pages/smooth.hpp"
#include "trajudge/report/smooth.hpp"

namespace trajudge::cli {
namespace {

/// Fills `names` from words such as "elbow,wrist".
Target list_of(std::vector<std::string>& names) {
  return Target::Reader([&names](const std::string& word) {
    for (const auto name : std::views::split(word, ','))
      names.emplace_back(trimmed({name.begin(), name.end()}));
  });
}

}  // namespace

Command smooth_command() {
  const auto job = std::make_shared<jobs::SmoothJob>();
  smooth::Options& options = job->options;
  io::MotionFileOptions& reading = job->reading;
  auto& [max_velocity, max_acceleration, max_jerk] = job->limits.derivative;
  Command command{
      .name = "smooth",
      .purpose = "Say how rough a motion is, and write the nearest smooth one within the limits",
      .examples = {"trajudge smooth walk.csv -o smooth.csv --urdf robot.urdf",
                   "trajudge smooth arm.npy --rate 500 --cutoff 8 --reject-glitches -o smooth.npy",
                   "trajudge smooth walk.csv --fail-above input_peak_jerk=5000"},
      .options =
          {
              {.names = "IN",
               .target = &job->input,
               .help = "A table, .npy or .npz file of joints, poses or both",
               .file = FileUse::input,
               .required = true},
              {"-o,--output", "OUT", &job->output, "Write the smoothed motion, in the form of IN",
               FileUse::output},
              {"--cutoff", "HZ", &options.cutoff_hz,
               "The frequency that is halved; by default chosen from the data"},
              {.names = "--order",
               .value = "P",
               .target = &options.order,
               .help = "Penalise velocity (1), acceleration (2) or jerk (3, the default)",
               .choices = {"1", "2", "3"}},
              {"--urdf", "FILE", &job->urdf,
               "Hold its position and velocity limits, and measure its end links", FileUse::input},
              {"--reject-glitches", "", &options.reject_glitches,
               "Set aside samples that lie far off their neighbours"},
              {"--max-velocity", "V", &max_velocity, "A hard limit for every joint"},
              {"--max-acceleration", "A", &max_acceleration, "A hard limit for every joint"},
              {"--max-jerk", "J", &max_jerk, "A hard limit for every joint"},
              {"--pin-start", "N", &options.pin_start, "Keep the first N frames as they are"},
              {"--pin-end", "N", &options.pin_end, "Keep the last N frames as they are"},
              {"--problem", "FILE.json", &job->problem, "Weights, pins and limits for each joint",
               FileUse::input},
              {"--rate", "HZ", &reading.rate_hz, "Frames per second, for a file without time"},
              {.names = "--time-unit",
               .value = "UNIT",
               .target = Target::Reader([&reading](const std::string& word) {
                 reading.time_unit = io::time_unit_named(word);
               }),
               .help = "The unit of the time column",
               .choices = {"s", "ms", "us", "ns"}},
              {.names = "--quaternion",
               .value = "ORDER",
               .target = Target::Reader(
                   [&reading](const std::string& word) { reading.w_first = word == "wxyz"; }),
               .help = "The order of a quaternion whose columns have no names",
               .choices = {"xyzw", "wxyz"}},
              {.names = "--joints",
               .value = "A,B",
               .target = list_of(reading.joints),
               .help = "Take only these columns as joints, by name or number from 1",
               .repeatable = true},
              {.names = "--continuous",
               .value = "A,B",
               .target = list_of(job->continuous),
               .help = "Joints that turn without end, and are unwrapped",
               .repeatable = true},
          },
      .takes_report = true,
      .figure_keys = report::keys_of(report::smooth_figures({}))};

  command.run = [job](Invocation& invocation) {
    const SharedFlags& flags = invocation.flags();
    job->options.threads = flags.threads;
    job->options.progress = [&](double share) { invocation.progress(share); };
    const smooth::Outcome outcome = jobs::smooth_file(*job, invocation.warnings());
    invocation.tell_warnings();
    invocation.print(flags.json ? report::smooth_json(outcome, flags.timing)
                                : report::smooth_text(outcome));
    if (!flags.json && !job->output)
      invocation.print("\nNothing was written; -o FILE writes the smoothed motion.\n");
    invocation.print_timing(std::chrono::duration<double, std::micro>(outcome.compute_us));
    if (invocation.wants_report()) {
      invocation.write_report(report::smooth_section(outcome, job->input.string()));
    }
    return report::smooth_figures(outcome);
  };
  return command;
}

}  // namespace trajudge::cli
