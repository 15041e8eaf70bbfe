#include "support.hpp"
#include "trajudge/jobs/inspect.hpp"
#include "trajudge/jobs/outputs.hpp"

namespace trajudge::python {
namespace {

/// The fields of trajudge.Inspection.
nb::tuple inspect(const nb::kwargs& options) {
  jobs::InspectJob job;
  read_option(options, "file", job.file);
  read_option(options, "map", job.map);
  read_option(options, "route", job.route);
  read_option(options, "urdf", job.urdf);
  read_option(options, "rate", job.rate_hz);
  read_option(options, "topics", job.topics);
  read_option(options, "threads", job.threads);
  std::tie(job.parameter_files, job.overrides) = option<Parameters>(options, "parameters");
  const auto page = option<std::optional<Path>>(options, "report");
  job.report = page.has_value();

  std::string record;
  std::string text;
  without_gil([&](Call& call) {
    if (page) {
      jobs::refuse_to_replace_inputs(*page, job.inputs());
      report::check_page_path(*page);
    }
    report::Inspection inspection = jobs::inspect(job, [&](double /*share*/) { call.poll(); });
    record = report::inspection_json(inspection, false);
    text = report::inspection_text(inspection, false);
    if (page) report::write_page(report::inspection_page(std::move(inspection)), *page);
  });
  return nb::make_tuple(to_bytes(record), to_text(text));
}

}  // namespace

void bind_inspection(nb::module_& module) { module.def("inspect", inspect); }

}  // namespace trajudge::python
