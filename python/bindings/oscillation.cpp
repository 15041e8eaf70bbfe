#include "trajudge/jobs/oscillation.hpp"

#include "files.hpp"
#include "report.hpp"
#include "trajudge/io/oscillation_parameters.hpp"
#include "trajudge/report/oscillation.hpp"

namespace trajudge::python {
namespace {

/// The fields of each trajudge.Episode.
nb::list to_list(std::span<const critics::Episode> episodes) {
  // By way of the decimal, so that it is the very number of the record.
  const auto seconds = [](Stamp stamp) { return nb::float_(to_text(format_seconds(stamp))); };
  nb::list list;
  for (const critics::Episode& one : episodes) {
    nb::list other_axes;
    for (const critics::Axis axis : one.other_axes) other_axes.append(to_string(axis));
    list.append(nb::make_tuple(seconds(one.start), seconds(one.end), to_string(one.axis),
                               to_string(one.kind), one.flips, one.period, one.amplitude,
                               one.travel, one.net_progress, one.net_turn,
                               one.commanded ? "command" : "odometry", other_axes));
  }
  return list;
}

/// The fields of trajudge.Oscillation. Without `steps`, the critic has not run.
nb::tuple to_fields(jobs::OscillationOutcome found, std::optional<std::string> steps = {}) {
  const nb::list episodes = to_list(found.findings.episodes);
  auto rest = [outcome = std::move(found), steps = std::move(steps)] {
    io::JsonWriter json;
    report::write_findings(json.begin_object(), outcome.findings);
    json.field("oscillating_time", report::oscillating_time(outcome.findings.episodes));
    if (steps) json.field("rejected", outcome.rejected);
    nb::dict attributes;
    attributes["_record"] = to_bytes(json.end_object().text());
    attributes["_text"] =
        to_text(report::findings_text(outcome.findings, outcome.sources, outcome.first_stamp));
    attributes["_steps"] = to_bytes(steps ? *steps : std::string_view());
    attributes["_start"] = to_seconds(outcome.first_stamp);
    return attributes;
  };
  return nb::make_tuple(episodes, Deferred{std::move(rest)});
}

nb::tuple oscillation_of_log(const nb::kwargs& options) {
  jobs::OscillationJob job;
  read_option(options, "log", job.log);
  read_option(options, "topics", job.reading.topics);
  read_option(options, "columns", job.reading.columns);
  job.reading.time_unit = time_unit_option(options);
  std::tie(job.parameter_files, job.overrides) = option<Parameters>(options, "parameters");
  const bool keep_steps = option<bool>(options, "steps");
  const Report page(options);
  job.report = page.wanted();

  io::JsonWriter steps;
  jobs::OscillationOutcome outcome;
  without_gil([&](Call& call) {
    jobs::OscillationObserver observer{.progress = [&](double /*share*/) { call.poll(); }};
    if (keep_steps) {
      observer.step = [&](const replay::CriticStep& step) {
        report::write_critic_step(steps.begin_object().field("t", step.stamp), step);
        steps.end_object().end_line();
      };
    }
    outcome = jobs::find_oscillation(job, call.warnings, observer);
    page.write(std::move(outcome.report), call.warnings);
  });
  return to_fields(std::move(outcome), std::string(steps.text()));
}

/// Row `index` of an (N, 3) array, if there is such an array.
template <class Row>
std::optional<Row> row_at(const Array& array, std::size_t index) {
  if (!array.is_valid()) return std::nullopt;
  const double* const row = array.data() + 3 * index;
  return Row{row[0], row[1], row[2]};
}

nb::tuple oscillation_of_arrays(const nb::kwargs& options) {
  const auto times = option<Array>(options, "t");
  const auto commands = option<Array>(options, "command");
  const auto poses = option<Array>(options, "pose");
  const auto twists = option<Array>(options, "twist");
  const auto parameters = option<Parameters>(options, "parameters");
  jobs::OscillationOutcome outcome;
  without_gil([&](Call& call) {
    const auto& [files, overrides] = parameters;
    critics::EpisodeDetector detector(
        files.empty() && overrides.empty()
            ? critics::EpisodeOptions{}
            : io::read_oscillation_parameters(files, overrides, call.warnings).episodes);
    for (std::size_t i = 0; i < times.size(); ++i) {
      if (i % 4096 == 0) call.poll();
      const Stamp stamp = stamp_from_seconds(times.data()[i]);
      if (i == 0) outcome.first_stamp = stamp;
      if (poses.is_valid() || twists.is_valid()) {
        detector.add_odometry(stamp, row_at<Pose2>(poses, i), row_at<critics::Twist>(twists, i));
      }
      if (commands.is_valid()) detector.add_command(stamp, *row_at<critics::Twist>(commands, i));
    }
    outcome.findings = detector.finish();
  });
  return to_fields(std::move(outcome));
}

void bind_critic(nb::module_& module) {
  using critics::OscillationCritic;
  nb::class_<OscillationCritic>(module, "OscillationCritic")
      .def("__init__",
           [](OscillationCritic* critic, const Parameters& parameters) {
             Warnings warnings;
             const io::OscillationParameters read =
                 io::read_oscillation_parameters(parameters.first, parameters.second, warnings);
             warn(warnings);
             new (critic) OscillationCritic(read.critic);
           })
      .def("prepare",
           [](OscillationCritic& critic, const Array& pose, double now) {
             critic.prepare(row_of<Pose2>(pose), stamp_from_seconds(now));
           })
      .def("score",
           [](const OscillationCritic& critic, const Array& twists) {
             std::vector<double> scores(twists.size() / 3);
             for (std::size_t i = 0; i < scores.size(); ++i) {
               scores[i] = critic.score(*row_at<critics::Twist>(twists, i)).score;
             }
             return to_numpy(std::move(scores));
           })
      .def("debrief", [](OscillationCritic& critic,
                         const Array& command) { critic.debrief(row_of<critics::Twist>(command)); })
      .def("reset", &OscillationCritic::reset)
      .def("bans", [](const OscillationCritic& critic) {
        nb::list bans;
        for (const critics::Axis axis : critics::axes) {
          if (const std::optional<critics::Ban> ban = critic.ban(axis)) {
            bans.append(nb::make_tuple(to_string(axis), ban->sign, to_seconds(ban->since),
                                       ban->distance_left, ban->angle_left, ban->time_left));
          }
        }
        return bans;
      });
}

}  // namespace

void bind_oscillation(nb::module_& module) {
  module.def("oscillation_of_log", oscillation_of_log);
  module.def("oscillation_of_arrays", oscillation_of_arrays);
  bind_critic(module);
}

}  // namespace trajudge::python
