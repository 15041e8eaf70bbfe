#include "trajudge/jobs/oscillation.hpp"

#include <fmt/format.h>

#include <memory>

#include "commands/commands.hpp"
#include "commands/many_logs.hpp"
#include "trajudge/base/error.hpp"
#include "trajudge/jobs/survey.hpp"
#include "trajudge/report/oscillation.hpp"
#include "trajudge/report/text.hpp"

namespace trajudge::cli {
namespace {

using Microseconds = std::chrono::duration<double, std::micro>;

void end_record(Invocation& invocation, io::JsonWriter& json, Microseconds compute_time) {
  if (invocation.flags().timing) json.field("compute_us", compute_time.count());
  invocation.print(json.end_object().end_line().text());
  json.clear();
}

void print_outcome(Invocation& invocation, const jobs::OscillationOutcome& outcome, bool steps) {
  if (invocation.flags().json) {
    if (steps) return;
    io::JsonWriter json;
    report::write_findings(json.begin_object(), outcome.findings);
    json.field("oscillating_time", report::oscillating_time(outcome.findings.episodes));
    json.field("rejected", outcome.rejected);
    end_record(invocation, json, outcome.compute_time);
    return;
  }
  if (!steps) {
    invocation.print(report::findings_text(outcome.findings, outcome.sources, outcome.first_stamp));
  }
  if (outcome.steps > 0 && (steps || !outcome.findings.episodes.empty())) {
    invocation.print(fmt::format("The oscillation critic would reject {} of {}{}.\n",
                                 outcome.rejected, report::counted(outcome.steps, "command"),
                                 steps || outcome.rejected == 0 ? "" : "; --steps shows which"));
  }
  invocation.print_timing(outcome.compute_time);
}

report::Figures run(Invocation& invocation, jobs::OscillationJob& job, jobs::Logs logs,
                    bool steps) {
  const SharedFlags& flags = invocation.flags();
  job.parameter_files = flags.parameter_files;
  job.overrides = flags.overrides;
  job.reading.topics = flags.topics;
  job.report = invocation.wants_report();
  if (logs.size() > 1) {
    if (steps) throw Error("--steps is for one log");
    return print_survey(
        invocation, "Oscillation",
        jobs::survey(job, logs, flags.threads, progress_of(invocation), invocation.warnings()));
  }
  job.log = logs.front();
  // A bag has no rows by which to count its steps.
  const bool stamped = io::is_bag(job.log);
  io::JsonWriter json;
  jobs::OscillationObserver observer{[&](double share) { invocation.progress(share); }};
  if (steps) {
    observer.step = [&](const replay::CriticStep& step) {
      if (!flags.json) {
        invocation.print(report::critic_step_text(step));
        return;
      }
      json.begin_object();
      if (stamped) json.field("t", step.stamp);
      report::write_critic_step(json, step);
      end_record(invocation, json, step.compute_time);
    };
  }
  jobs::OscillationOutcome outcome = jobs::find_oscillation(job, invocation.warnings(), observer);
  print_outcome(invocation, outcome, steps);
  invocation.write_report(std::move(outcome.report));
  return report::oscillation_figures(outcome.findings, outcome.rejected);
}

}  // namespace

Command oscillation_command() {
  const auto job = std::make_shared<jobs::OscillationJob>();
  const auto logs = std::make_shared<std::vector<std::filesystem::path>>();
  const auto steps = std::make_shared<bool>(false);
  const Target::Reader name_column = [job](const std::string& word) {
    const auto [role, name] = split_assignment(word);
    job->reading.columns[role] = name;
  };
  const Target::Reader set_unit = [job](const std::string& word) {
    job->reading.time_unit = io::time_unit_named(word);
  };
  return {
      .name = "oscillation",
      .purpose = "Find where a robot dithers, shuttles, wags or weaves, or its command chatters",
      .examples = {"trajudge oscillation my_bag --fail-above episodes=0",
                   "trajudge oscillation log.csv --column vx=v_cmd --column wz=w_cmd",
                   "trajudge oscillation my_bag --steps --params nav2_params.yaml"},
      .options = {{.names = "LOG",
                   .target = logs.get(),
                   .help = "A ROS 2 or ROS 1 bag, a table such as CSV, or JSON Lines; or several",
                   .file = FileUse::input,
                   .required = true,
                   .repeatable = true},
                  {"--steps", "", steps.get(),
                   "Show what the oscillation critic bans at each step"},
                  {.names = "--column",
                   .value = "ROLE=NAME",
                   .target = name_column,
                   .help = "Name a table's column; repeatable\n  t, the command vx vy wz, the pose "
                           "x y yaw, the measured odom_vx odom_vy odom_wz",
                   .repeatable = true},
                  {.names = "--time_unit",
                   .value = "UNIT",
                   .target = set_unit,
                   .help = "The unit of a table's time",
                   .choices = {"s", "ms", "us", "ns"}}},
      .takes_parameters = true,
      .takes_topics = true,
      .takes_report = true,
      .figure_keys = report::keys_of(report::oscillation_figures({}, 0)),
      .run = [job, logs, steps](Invocation& invocation) {
        return run(invocation, *job, *logs, *steps);
      }};
}

}  // namespace trajudge::cli
