// Pose errors, of files and of arrays alike.
#include <array>
#include <cmath>
#include <numbers>

#include "files.hpp"
#include "io/poses/matrices.hpp"
#include "jobs/pose_sources.hpp"
#include "report.hpp"
#include "trajudge/report/evaluation.hpp"
#include "trajudge/report/pages/evaluation.hpp"

namespace trajudge::python {
namespace {

/// From a row of 3 (position), 7 (position and quaternion), or 12 or 16 (matrix) numbers.
Pose pose_of(const double* row, std::size_t width, const std::string& name) {
  if (width == 3) return {{row[0], row[1], row[2]}, {}};
  if (width == 7) return {{row[0], row[1], row[2]}, {row[3], row[4], row[5], row[6]}};
  const Matrix3 m{{row[0], row[1], row[2]}, {row[4], row[5], row[6]}, {row[8], row[9], row[10]}};
  const std::optional<Quaternion> rotation = io::nearest_rotation(m);
  if (!rotation && std::isnormal(dot(m.x, m.x) + dot(m.y, m.y) + dot(m.z, m.z))) {
    throw Error(name + ": a matrix is not a rotation: it is scaled, skewed or mirrored");
  }
  return {{row[3], row[7], row[11]}, rotation.value_or(Quaternion{0, 0, 0, 0})};
}

/// Stamps only order the rows here, which spares the search for their shortest decimals.
std::optional<Stamp> rough_stamp(double seconds) {
  if (!std::isfinite(seconds)) return std::nullopt;
  if (std::abs(seconds) > 4e9) return stamp_from_seconds(seconds);
  const auto whole = static_cast<std::int64_t>(seconds);
  const double fraction = seconds - static_cast<double>(whole);
  return std::chrono::seconds(whole) + Stamp(static_cast<std::int64_t>(fraction * 1e9));
}

/// An array with a row for each pose, or a path and a topic.
class Source {
 public:
  Source(nb::handle source, std::string role, const nb::dict& options) : role_(std::move(role)) {
    if (!nb::isinstance<nb::tuple>(source)) {
      rows_ = nb::cast<Array>(source);
      return;
    }
    std::tie(file_.path, file_.topic) = nb::cast<std::pair<Path, std::string>>(source);
    read_option(options, "columns", file_.table.columns);
    file_.table.time_unit = time_unit_option(options);
    file_.table.covariances = role_ == "estimate" && option<bool>(options, "covariances");
  }

  PoseSeries read(Call& call) {
    if (rows_.is_valid()) return collect(call.warnings);
    if (io::is_bag(file_.path)) file_.bag = std::make_shared<io::Bag>(file_.path, call.warnings);
    if (!file_.bag && !file_.topic.empty())
      throw Error(file_.path.string() + ": is no bag, so it has no topic " + file_.topic);
    jobs::choose_topic(file_, role_, {});
    return std::move(jobs::read_sources(
        {&file_, 1}, 1, [&](double /*share*/) { call.poll(); }, call.warnings)[0]);
  }

  bool is_same_topic(const Source& other) const {
    return file_.bag && file_.path == other.file_.path && file_.topic == other.file_.topic;
  }

 private:
  PoseSeries collect(Warnings& warnings) const {
    const std::size_t count = rows_.shape(0);
    const std::size_t width = rows_.shape(1);
    const std::size_t timed = width == 4 || width == 8 ? 1 : 0;
    PoseCollector collector(role_, count);
    for (std::size_t i = 0; i < count; ++i) {
      const double* const row = rows_.data() + i * width;
      const Pose pose = pose_of(row + timed, width - timed, role_);
      if (timed == 1) {
        collector.add(i, rough_stamp(row[0]), row[0], pose);
      } else {
        collector.add_frame(i, static_cast<std::int64_t>(i), pose);
      }
    }
    const auto locate = [&](std::size_t row) { return role_ + '[' + std::to_string(row) + ']'; };
    PoseSeries poses = std::move(collector).finish(locate, warnings);
    poses.stamps = {};
    poses.has_orientations = width > 4;
    if (timed == 0) poses.source_rows = count;
    return poses;
  }

  std::string role_;
  Array rows_;
  jobs::PoseSource file_;
};

/// The fields of trajudge.Poses.
nb::tuple to_fields(const PoseSeries& poses) {
  std::vector<Vector3> positions(poses.size());
  std::vector<Quaternion> orientations(poses.size());
  for (std::size_t i = 0; i < poses.size(); ++i) {
    positions[i] = poses.position(i);
    orientations[i] = poses.orientation(i);
  }
  return nb::make_tuple(
      poses.timed() ? to_numpy(poses.times) : nb::none(), rows_to_numpy(std::move(positions)),
      poses.has_orientations ? rows_to_numpy(std::move(orientations)) : nb::none());
}

evaluate::MatchOptions match_options(const nb::dict& options) {
  evaluate::MatchOptions matching;
  read_option(options, "t_start", matching.start);
  read_option(options, "t_end", matching.end);
  read_option(options, "t_max_diff", matching.association.max_difference);
  read_option(options, "t_offset", matching.association.offset);
  read_option(options, "estimate_offset", matching.estimate_offset);
  read_option(options, "downsample", matching.thinning.at_most);
  read_option(options, "correct_scale", matching.alignment.correct_scale);
  read_option(options, "n_to_align", matching.alignment.poses);
  read_option(options, "covariances", matching.move_reference);
  matching.association.method =
      static_cast<evaluate::SyncMethod>(option<int>(options, "sync_method"));
  matching.alignment.method = static_cast<evaluate::AlignMethod>(option<int>(options, "align"));
  if (const auto plane = option<std::optional<int>>(options, "project_to_plane")) {
    matching.plane = static_cast<evaluate::Plane>(*plane);
  }
  if (const auto filter =
          option<std::optional<std::pair<double, double>>>(options, "motion_filter")) {
    matching.thinning.motion = {filter->first, filter->second * std::numbers::pi / 180};
  }
  return matching;
}

/// The fields that trajudge's results of an evaluation share. `judge` takes the matched poses,
/// `print` and `draw` the evaluation, and `to_arrays` its result.
template <class Result>
nb::tuple evaluation_of(nb::handle reference, nb::handle estimate, const nb::dict& options,
                        auto judge, auto print, auto draw, auto to_arrays) {
  Source fixed(reference, "reference", options);
  Source moving(estimate, "estimate", options);
  const evaluate::MatchOptions matching = match_options(options);
  const Report page(options);
  const auto done = std::make_shared<evaluate::Evaluation<Result>>();
  without_gil([&](Call& call) {
    PoseSeries truth = fixed.read(call);
    PoseSeries judged = moving.read(call);
    if (fixed.is_same_topic(moving)) {
      throw Error(truth.name + " would be both reference and estimate; pass (bag, topic) for each");
    }
    done->poses = evaluate::match(std::move(truth), std::move(judged), matching, call.warnings);
    call.poll();
    done->result = judge(done->poses, call.warnings);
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
  evaluate::Statistics stats;
  const nb::tuple shared = evaluation_of<evaluate::PoseErrors>(
      reference, estimate, options,
      [&](const evaluate::MatchedPoses& poses, Warnings& warnings) {
        evaluate::PoseErrors result = pairing ? evaluate::rpe(poses, *pairing, errors, warnings)
                                              : evaluate::ape(poses, errors);
        stats = result.error.stats;
        return result;
      },
      [pairing](auto done, const auto& matching) {
        return report::print_errors(done, matching, pairing, {});
      },
      [&](auto done, const auto& matching) {
        return report::errors_section(done, matching, pairing);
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
      reference, estimate, options,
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
      reference, estimate, options, evaluate::nees,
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
