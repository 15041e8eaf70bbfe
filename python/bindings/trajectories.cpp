// Describing and converting trajectories, and comparing saved results.
#include "pose_source.hpp"
#include "report.hpp"
#include "trajudge/report/pages/evaluation.hpp"

namespace trajudge::python {
namespace {

jobs::TrajectoryJob trajectory_job(const nb::dict& options) {
  jobs::TrajectoryJob job;
  job.matching = match_options(options);
  read_option(options, "merge", job.merge);
  read_option(options, "sync", job.sync);
  read_option(options, "transform_left", job.transform_left);
  read_option(options, "transform_right", job.transform_right);
  read_option(options, "invert_transform", job.invert_transform);
  read_option(options, "propagate_transform", job.propagate_transform);
  read_option(options, "output_dir", job.folder);
  read_option(options, "save_as_tum", job.save_tum);
  read_option(options, "save_as_kitti", job.save_kitti);
  read_option(options, "save_as_bag", job.save_bag);
  read_option(options, "save_as_bag2", job.save_bag2);
  read_option(options, "overwrite", job.overwrite);
  return job;
}

/// The fields of trajudge.Trajectories. `given` has each source with its role; a reference is last.
nb::tuple traj(const std::vector<std::pair<nb::handle, std::string>>& given,
               const nb::dict& options) {
  jobs::TrajectoryJob job = trajectory_job(options);
  const Report page(options);
  std::vector<Source> sources;
  sources.reserve(given.size());
  for (const auto& [source, role] : given) sources.emplace_back(source, role, options);
  if (given.back().second == "reference") job.reference = "reference";

  jobs::TrajectoryOutcome outcome;
  report::Printout printout;
  without_gil([&](Call& call) {
    std::vector<PoseSeries> series;
    std::vector<jobs::PoseSource> files;
    for (Source& source : sources) {
      series.push_back(source.read(call));
      call.poll();
      files.push_back(source.file());
      if (files.back().path.empty()) files.back().topic = series.back().name;
    }
    outcome = jobs::edit_trajectories(job, files, std::move(series), call.warnings);
    printout = report::print_paths(outcome.paths, {});
    if (page.wanted()) page.write(report::paths_section(outcome.paths), call.warnings);
  });
  nb::list poses;
  for (const evaluate::SummarizedPath& path : outcome.paths) poses.append(to_fields(path.poses));
  return nb::make_tuple(poses, outcome.written, to_bytes(printout.json), to_text(printout.text));
}

/// The fields of trajudge.SavedResults.
nb::tuple res(const nb::kwargs& options) {
  const jobs::ResultsJob job{option<std::vector<Path>>(options, "inputs"),
                             option<bool>(options, "use_filenames"), option<bool>(options, "merge"),
                             option<bool>(options, "ignore_title")};
  const Report page(options);
  std::vector<io::SavedResult> results;
  without_gil([&](Call& call) {
    results = jobs::saved_results(job, call.warnings);
    if (page.wanted()) page.write(report::results_section(results), call.warnings);
  });
  const report::Printout printout = report::print_results(results, {});
  nb::list errors;
  for (io::SavedResult& result : results) errors.append(to_numpy(std::move(result.errors.values)));
  return nb::make_tuple(errors, to_bytes(printout.json), to_text(printout.text));
}

}  // namespace

void bind_trajectories(nb::module_& module) {
  module.def("traj", traj);
  module.def("res", res);
}

}  // namespace trajudge::python
