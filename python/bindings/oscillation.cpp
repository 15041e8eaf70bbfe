#include "trajudge/jobs/oscillation.hpp"

#include "files.hpp"
#include "report.hpp"
#include "trajudge/io/oscillation_parameters.hpp"
#include "trajudge/report/oscillation.hpp"

namespace trajudge::python {
namespace {

/// The fields of trajudge.Oscillation. Without `steps`, the critic has not run.
nb::tuple to_fields(const jobs::OscillationOutcome& outcome,
                    std::optional<std::string_view> steps = {}) {
  io::JsonWriter json;
  report::write_findings(json.begin_object(), outcome.findings);
  json.field("oscillating_time", report::oscillating_time(outcome.findings.episodes));
  if (steps) json.field("rejected", outcome.rejected);
  return nb::make_tuple(
      to_bytes(json.end_object().text()),
      to_text(report::findings_text(outcome.findings, outcome.sources, outcome.first_stamp)),
      to_bytes(steps.value_or("")));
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
  return to_fields(outcome, steps.text());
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
    critics::EpisodeDetector detector(
        io::read_oscillation_parameters(parameters.first, parameters.second, call.warnings)
            .episodes);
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
  return to_fields(outcome);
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
