// Pose errors, of files and of arrays alike.
#include "trajudge/report/evaluation.hpp"
#include "pose_source.hpp"
#include "report.hpp"
#include "trajudge/jobs/outputs.hpp"
#include "trajudge/report/pages/evaluation.hpp"

namespace trajudge::python {
namespace {

/// The fields that trajudge's results of an evaluation share. `judge` takes the matched poses,
/// `print` and `draw` the evaluation, and `to_arrays` its result.
template <class Result>
nb::tuple evaluation_of(nb::handle reference, nb::handle estimate, const nb::dict& options,
                        const evaluate::MatchOptions& matching, auto judge, auto print, auto draw,
                        auto to_arrays) {
  Source fixed(reference, "reference", options);
  Source moving(estimate, "estimate", options);
  const Report page(options);
  const auto done = std::make_shared<evaluate::Evaluation<Result>>();
  without_gil([&](Call& call) {
    PoseSeries truth = fixed.read(call);
    PoseSeries judged = moving.read(call);
    call.poll();
    if (fixed.is_same_topic(moving)) {
      throw Error(truth.name + " would be both reference and estimate; pass (bag, topic) for each");
    }
    done->poses = evaluate::match(std::move(truth), std::move(judged), matching, call.warnings);
    call.poll();
    done->result = judge(done->poses, call.warnings);
    call.poll();
    if (page.wanted()) page.write(draw(std::span(done.get(), 1), matching), call.warnings);
  });
  const auto printout = [=] {
    const report::Printout printed = print(std::span(done.get(), 1), matching);
    return nb::make_tuple(to_bytes(printed.json), to_text(printed.text));
  };
  const auto poses = [=] {
    return nb::make_tuple(to_fields(done->poses.reference), to_fields(done->poses.estimate));
  };
  return nb::make_tuple(Deferred{printout}, Deferred{poses},
                        Deferred{[=] { return to_arrays(done->result); }});
}

nb::object error_arrays(const evaluate::PoseErrors& errors) {
  std::vector<std::int64_t> poses(errors.size());
  for (std::size_t k = 0; k < poses.size(); ++k)
    poses[k] = static_cast<std::int64_t>(errors.pose_of(k));
  return nb::make_tuple(to_numpy(errors.error.values), to_numpy(errors.rotation_deg.values),
                        to_numpy(std::move(poses)));
}

nb::tuple pose_errors(nb::handle reference, nb::handle estimate, const nb::dict& options) {
  evaluate::ErrorOptions errors{static_cast<evaluate::Relation>(option<int>(options, "relation"))};
  read_option(options, "rotation_weight", errors.lambda);
  read_option(options, "unit", errors.unit);
  read_option(options, "per_axis", errors.keep_axes);
  std::optional<evaluate::PairOptions> pairing;
  if (options.contains("delta")) {
    pairing = {option<double>(options, "delta"),
               static_cast<evaluate::DeltaUnit>(option<int>(options, "delta_unit")),
               option<bool>(options, "all_pairs"), option<double>(options, "delta_tol"),
               option<bool>(options, "pairs_from_reference")};
  }
  const auto zip = option<std::optional<Path>>(options, "save_results");
  if (zip) jobs::refuse_to_replace_inputs(*zip, option<std::vector<Path>>(options, "inputs"));
  const evaluate::MatchOptions matching = match_options(options);
  evaluate::Statistics stats;
  const nb::tuple shared = evaluation_of<evaluate::PoseErrors>(
      reference, estimate, options, matching,
      [&](const evaluate::MatchedPoses& poses, Warnings& warnings) {
        evaluate::PoseErrors result = pairing ? evaluate::rpe(poses, *pairing, errors, warnings)
                                              : evaluate::ape(poses, errors);
        stats = result.error.stats;
        if (zip)
          io::write_result(*zip, report::error_title(matching, pairing, result), poses, result);
        return result;
      },
      [pairing](auto done, const auto& matched_by) {
        return report::print_errors(done, matched_by, pairing, {});
      },
      [&](auto done, const auto& matched_by) {
        return report::errors_section(done, matched_by, pairing);
      },
      error_arrays);
  nb::dict statistics;
  for (const auto& [name, field] : evaluate::statistic_fields)
    statistics[to_text(name)] = stats.*field;
  return nb::make_tuple(shared, statistics);
}

nb::tuple drift(nb::handle reference, nb::handle estimate, const nb::dict& options) {
  const evaluate::DriftOptions segments{option<bool>(options, "subtrajectories"),
                                        option<std::vector<double>>(options, "lengths")};
  return evaluation_of<evaluate::Drift>(
      reference, estimate, options, match_options(options),
      [&](const evaluate::MatchedPoses& poses, Warnings&) {
        return evaluate::drift(poses, segments);
      },
      [](auto done, const auto& matching) { return report::print_drift(done, matching, {}); },
      report::drift_section,
      [](const evaluate::Drift& result) {
        nb::list rows;
        for (const evaluate::LengthDrift& one : result.lengths) {
          rows.append(nb::make_tuple(one.length, one.rates.segments, one.rates.translation_percent,
                                     one.rates.rotation_deg_per_m));
        }
        return rows;
      });
}

nb::tuple nees(nb::handle reference, nb::handle estimate, const nb::dict& options) {
  return evaluation_of<evaluate::Nees>(
      reference, estimate, options, match_options(options), evaluate::nees,
      [](auto done, const auto& matching) { return report::print_nees(done, matching, {}); },
      report::nees_section,
      [](const evaluate::Nees& result) {
        const auto arrays = [](const evaluate::NeesSeries& series) {
          return nb::make_tuple(to_numpy(series.poses), to_numpy(series.nees.values));
        };
        return nb::make_tuple(arrays(result.position), arrays(result.orientation));
      });
}

nb::tuple read_poses(nb::handle source, const nb::dict& options) {
  Source file(source, "poses", options);
  PoseSeries poses;
  without_gil([&](Call& call) { poses = file.read(call); });
  return to_fields(poses);
}

}  // namespace

void bind_evaluation(nb::module_& module) {
  module.def("pose_errors", pose_errors);
  module.def("drift", drift);
  module.def("nees", nees);
  module.def("read_poses", read_poses);
}

}  // namespace trajudge::python
