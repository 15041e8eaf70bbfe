// Oscillation of a mobile base, and roughness of joints.

#include <algorithm>

#include "jobs/inspect/inspector.hpp"
#include "trajudge/jobs/oscillation.hpp"
#include "trajudge/jobs/smooth.hpp"
#include "trajudge/report/oscillation.hpp"
#include "trajudge/report/pages/smooth.hpp"

namespace trajudge::jobs {
namespace {

using critics::Episode;

void tell_episodes(Inspector& inspector, const OscillationOutcome& outcome,
                   const std::string& subject) {
  const std::vector<Episode>& episodes = outcome.findings.episodes;
  if (episodes.empty()) {
    inspector.find(Severity::note, subject + "no oscillation");
    return;
  }
  const Episode longest =
      std::ranges::max(episodes, {}, [](const Episode& one) { return one.end - one.start; });
  inspector.find(
      Severity::problem,
      fmt::format("{}{} of oscillation for {:.1f} s; the longest is a {} in {} with {} flips after "
                  "{:.1f} s",
                  subject, counted(episodes.size(), "episode"), report::oscillating_time(episodes),
                  to_string(longest.kind), to_string(longest.axis), longest.flips,
                  to_seconds(longest.start - outcome.first_stamp)));
}

void tell_timing(Inspector& inspector, const critics::LoopTiming& timing,
                 const std::string& subject) {
  // In s. Many bases stop when a command is older than the first.
  constexpr double stale_command = 0.5;
  constexpr double slow_answer = 0.3;
  if (timing.longest_gap > stale_command) {
    inspector.find(
        Severity::warning,
        fmt::format("{}commands pause for up to {:.2f} s while the robot is told to move", subject,
                    *timing.longest_gap));
  }
  if (timing.lag > slow_answer) {
    inspector.find(Severity::warning, fmt::format("{}the robot follows its commands {:.2f} s late",
                                                  subject, *timing.lag));
  }
}

void tell_glitches(Inspector& inspector, const smooth::Outcome& outcome) {
  const std::vector<smooth::Glitch>& suspects = outcome.assessment.suspects;
  if (suspects.empty()) return;
  const smooth::Glitch worst = std::ranges::max(suspects, {}, &smooth::Glitch::size);
  inspector.find(
      Severity::warning,
      fmt::format("{} far off the smooth course; the worst is {} in frame {}, by {:.3g} rad or m",
                  counted(suspects.size(), "sample"),
                  worst.joint ? outcome.options.joint_label(*worst.joint) : "the base", worst.frame,
                  worst.size));
}

void tell_limits(Inspector& inspector, const smooth::Outcome& outcome) {
  // A measured joint that runs at its limit reads a little more.
  constexpr double speed_slack = 1.05;
  constexpr double position_slack = 1e-3;
  for (std::size_t j = 0; j < outcome.assessment.joints.size(); ++j) {
    const smooth::Roughness& motion = outcome.assessment.joints[j].before;
    const smooth::Limits& limits = outcome.options.joint(j).limits;
    const std::string joint = outcome.options.joint_label(j);
    if (const double beyond = std::max(limits.lower - motion.lowest, motion.highest - limits.upper);
        beyond > position_slack) {
      inspector.find(Severity::problem,
                     fmt::format("{} leaves its range by {:.3g}", joint, beyond));
    }
    if (motion.derivative[0].peak > speed_slack * limits.derivative[0]) {
      inspector.find(Severity::problem,
                     fmt::format("{} reaches a velocity of {:.3g}, and its limit is {:.3g}", joint,
                                 motion.derivative[0].peak, limits.derivative[0]));
    }
  }
}

void tell_roughness(Inspector& inspector, const smooth::Outcome& outcome) {
  const smooth::Assessment& assessment = outcome.assessment;
  const bool jointed = !assessment.joints.empty();
  const smooth::Comparison whole = jointed ? assessment.all_joints() : assessment.base->front();
  inspector.find(
      Severity::note,
      fmt::format(
          "the RMS jerk of {} is {:.3g} {}/s³; smoothing by at most {:.2g} {} leaves {:.3g}",
          jointed ? counted(assessment.joints.size(), "joint") : "the position",
          whole.before.derivative[2].rms, jointed ? "rad" : "m", whole.change.largest,
          jointed ? "rad" : "m", whole.after.derivative[2].rms));
}

}  // namespace

void check_oscillation(Inspector& inspector, const io::MotionLogOptions& reading) {
  const InspectJob& job = inspector.job;
  const OscillationJob search{job.file, reading, job.parameter_files, job.overrides, job.report};
  inspector.attempt(
      "oscillation", inspector.with_settings({"oscillation", inspector.file}, reading.topics),
      [&](Warnings& warnings) {
        OscillationOutcome outcome = find_oscillation(search, warnings, {inspector.progress});
        const io::MotionSources& sources = outcome.sources;
        const std::string subject =
            inspector.result.kind != "bag"
                ? ""
                : (sources.commands.empty() ? sources.odometry : sources.commands) + ": ";
        tell_episodes(inspector, outcome, subject);
        tell_timing(inspector, outcome.findings.timing, subject);
        inspector.show(std::move(outcome.report));
      });
}

void check_roughness(Inspector& inspector, std::optional<double> assumed_rate_hz) {
  const InspectJob& job = inspector.job;
  SmoothJob smoothing{.input = job.file, .urdf = job.urdf};
  smoothing.reading.rate_hz = job.rate_hz ? job.rate_hz : assumed_rate_hz;
  smoothing.options.threads = job.threads;
  smoothing.options.progress = inspector.progress;
  Words command{"smooth", inspector.file};
  // Limits on speed mean nothing at a rate that is made up.
  if (assumed_rate_hz) smoothing.urdf.reset();
  add_flag(command, "--urdf", smoothing.urdf);
  if (const auto rate = smoothing.reading.rate_hz)
    command.insert(command.end(), {"--rate", fmt::to_string(*rate)});
  inspector.attempt("roughness", command, [&](Warnings& warnings) {
    const smooth::Outcome outcome = smooth_file(smoothing, warnings);
    tell_glitches(inspector, outcome);
    if (assumed_rate_hz) {
      inspector.find(Severity::warning, fmt::format("has no time, so only glitches were sought, as "
                                                    "if at {} Hz; give the true rate with --rate",
                                                    *assumed_rate_hz));
      return;
    }
    tell_limits(inspector, outcome);
    tell_roughness(inspector, outcome);
    if (job.report) inspector.show(report::smooth_section(outcome, job.file.string()));
  });
}

void inspect_steps(Inspector& inspector) {
  Cadence cadence;
  std::size_t commands = 0;
  std::size_t poses = 0;
  inspector.attempt("reading", {}, [&](Warnings& warnings) {
    const auto log = io::open_motion_log(inspector.job.file, {}, warnings);
    for (io::MotionRecord record; log->next(record);) {
      inspector.progress(log->progress());
      cadence.add(record.stamp);
      commands += record.command ? 1 : 0;
      poses += record.pose ? 1 : 0;
    }
    inspector.check_cadence("steps", cadence, cadence.first());
  });
  if (cadence.count() == 0) return;
  inspector.result.summary =
      fmt::format("a log of steps with {} and {}{}", counted(commands, "command"),
                  counted(poses, "pose"), pace_of(cadence));
  check_oscillation(inspector, {});
}

}  // namespace trajudge::jobs
