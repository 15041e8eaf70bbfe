// The smoother: on arrays, on files and as frames arrive.
#include <cmath>

#include "files.hpp"
#include "large_buffers.hpp"
#include "report.hpp"
#include "trajudge/jobs/smooth.hpp"
#include "trajudge/report/pages/smooth.hpp"
#include "trajudge/report/smooth.hpp"
#include "trajudge/smooth/streaming.hpp"

namespace trajudge::python {
namespace {

/// A row of the argument `joints`. A data weight of NaN leaves the weights to the cutoff.
struct JointRow {
  double continuous;
  smooth::Limits limits;
  smooth::Weights weights;
};

smooth::Options smooth_options(const nb::dict& given) {
  smooth::Options options;
  read_option(given, "order", options.order);
  read_option(given, "cutoff", options.cutoff_hz);
  read_option(given, "pin_start", options.pin_start);
  read_option(given, "pin_end", options.pin_end);
  read_option(given, "reject_glitches", options.reject_glitches);
  read_option(given, "threads", options.threads);
  return options;
}

/// The fields of trajudge.Smoothed from `joints` on.
nb::tuple to_fields(smooth::Result result, std::size_t frames) {
  nb::list contacts;
  for (const smooth::LimitContact& one : result.contacts) {
    contacts.append(nb::make_tuple(one.joint, smooth::quantity_names[one.order], one.limit,
                                   one.first_frame, one.last_frame));
  }
  nb::list set_aside;
  for (const smooth::Glitch& one : result.set_aside) {
    set_aside.append(nb::make_tuple(one.frame, one.joint, one.size));
  }
  const std::size_t width = result.joints.size() / frames;
  const nb::object base = result.base.empty() ? nb::none() : rows_to_numpy(std::move(result.base));
  return nb::make_tuple(to_numpy(std::move(result.joints), {frames, width}), base, result.cost(),
                        result.strength.cutoff_hz, contacts, set_aside);
}

/// Names the joints as the columns of Smoothed.to_dataframe() are named.
report::Section section_of(const smooth::MotionView& input, smooth::Options options,
                           smooth::Result& result) {
  options.joints.resize(input.joint_count());
  for (std::size_t j = 0; j < options.joints.size(); ++j) {
    options.joints[j].name = 'q' + std::to_string(j);
  }
  smooth::Assessment assessment = smooth::assess(input, options, result);
  smooth::Outcome outcome{{{input.t.begin(), input.t.end()},
                           {input.joints.begin(), input.joints.end()},
                           {input.base.begin(), input.base.end()}},
                          std::move(options),
                          std::move(result),
                          std::move(assessment)};
  report::Section section = report::smooth_section(outcome, "arrays");
  result = std::move(outcome.result);
  return section;
}

nb::tuple smooth_arrays(const nb::kwargs& given) {
  const auto times = option<Array>(given, "t");
  const auto values = option<Array>(given, "q");
  const std::vector<Pose> base = rows_of<Pose>(option<Array>(given, "base"));
  smooth::Options options = smooth_options(given);
  for (const JointRow& row : rows_of<JointRow>(option<Array>(given, "joints"))) {
    options.joints.push_back({.continuous = row.continuous != 0, .limits = row.limits});
    if (!std::isnan(row.weights.data)) options.joints.back().weights = row.weights;
  }
  const Report page(given);
  smooth::Result result;
  without_gil([&](Call& call) {
    options.progress = [&](double /*share*/) { call.poll(); };
    const smooth::MotionView input{span_of(times), span_of(values), base};
    reserve_large(result.joints, values.size());
    smooth::smooth(input, options, result);
    call.warnings = result.warnings;
    if (page.wanted()) page.write(section_of(input, options, result), call.warnings);
  });
  return to_fields(std::move(result), times.size());
}

nb::tuple smooth_file(const nb::kwargs& given) {
  jobs::SmoothJob job{.input = option<Path>(given, "path"), .options = smooth_options(given)};
  read_option(given, "output", job.output);
  read_option(given, "urdf", job.urdf);
  read_option(given, "problem", job.problem);
  read_option(given, "rate", job.reading.rate_hz);
  read_option(given, "joints", job.reading.joints);
  read_option(given, "w_first", job.reading.w_first);
  read_option(given, "continuous", job.continuous);
  read_option(given, "max_velocity", job.limits.derivative[0]);
  read_option(given, "max_acceleration", job.limits.derivative[1]);
  read_option(given, "max_jerk", job.limits.derivative[2]);
  job.reading.time_unit = time_unit_option(given);
  const Report page(given);
  smooth::Outcome outcome;
  without_gil([&](Call& call) {
    job.options.progress = [&](double /*share*/) { call.poll(); };
    outcome = jobs::smooth_file(job, call.warnings);
    if (page.wanted())
      page.write(report::smooth_section(outcome, job.input.string()), call.warnings);
  });
  const nb::bytes record = to_bytes(report::smooth_json(outcome, false));
  const nb::str text = to_text(report::smooth_text(outcome));
  const std::size_t frames = outcome.input.t.size();
  return nb::make_tuple(to_numpy(std::move(outcome.input.t)),
                        to_fields(std::move(outcome.result), frames), record, text);
}

nb::object roughness(const Array& times, const Array& values) {
  std::vector<smooth::Roughness> rows;
  without_gil([&](Call&) { rows = smooth::measure_roughness(span_of(times), span_of(values)); });
  return rows_to_numpy(std::move(rows));
}

nb::object to_fields(const std::optional<smooth::SmoothedFrame>& frame) {
  if (!frame) return nb::none();
  return nb::make_tuple(frame->t,
                        to_numpy(std::vector(frame->joints.begin(), frame->joints.end())));
}

}  // namespace

void bind_smoothing(nb::module_& module) {
  using smooth::StreamingSmoother;
  nb::class_<StreamingSmoother>(module, "StreamingSmoother")
      .def("__init__",
           [](StreamingSmoother* smoother, const nb::dict& given) {
             new (smoother) StreamingSmoother(
                 {option<std::size_t>(given, "joints"), option<double>(given, "rate"),
                  option<double>(given, "cutoff"), option<std::size_t>(given, "order"),
                  option<std::size_t>(given, "lag"),
                  option<std::vector<std::size_t>>(given, "continuous")});
           })
      .def("push",
           [](StreamingSmoother& smoother, double time, const Array& joints) {
             return to_fields(smoother.push(time, span_of(joints)));
           })
      .def("look_back", [](StreamingSmoother& smoother, std::size_t age) {
        return to_fields(smoother.look_back(age));
      });
  module.def("smooth_arrays", smooth_arrays);
  module.def("smooth_file", smooth_file);
  module.def("roughness", roughness);
}

}  // namespace trajudge::python
