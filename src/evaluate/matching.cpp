#include "trajudge/evaluate/matching.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "evaluate/units.hpp"
#include "trajudge/base/error.hpp"

namespace trajudge::evaluate {
namespace {

/// A series built by hand may lack what a PoseCollector ensures.
void check_series(PoseSeries& poses) {
  const std::size_t size = poses.size();
  if (!poses.timed() && poses.frames.empty()) {
    poses.frames.resize(size);
    std::iota(poses.frames.begin(), poses.frames.end(), 0);
    poses.source_rows = size;
  }
  const auto complete = [&](const auto&... columns) { return ((columns.size() == size) && ...); };
  if (size == 0 || !complete(poses.y, poses.z, poses.qx, poses.qy, poses.qz, poses.qw) ||
      !(poses.timed() ? complete(poses.times) : complete(poses.frames))) {
    throw Error(
        fmt::format("{}: needs at least one pose, and columns of equal length", poses.name));
  }
  if (!std::ranges::is_sorted(poses.times) || !std::ranges::is_sorted(poses.frames)) {
    throw Error(fmt::format("{}: its poses are not in order", poses.name));
  }
}

void crop(PoseSeries& poses, std::optional<double> start, std::optional<double> end) {
  if (!start && !end) return;
  if (!poses.timed()) throw Error(fmt::format("{}: has no stamps to crop by", poses.name));
  std::vector<std::size_t> within;
  for (std::size_t i = 0; i < poses.size(); ++i) {
    const double time = poses.times[i];
    if (time >= start.value_or(time) && time <= end.value_or(time)) within.push_back(i);
  }
  if (within.empty()) {
    throw Error(fmt::format(
        "{}: has no pose between --t_start and --t_end; its stamps run from {:.3f} to {:.3f} s",
        poses.name, poses.times.front(), poses.times.back()));
  }
  poses.keep(within);
}

/// Compares turns between poses, which no change of the world frame affects.
void check_quaternion_order(const MatchedPoses& poses, Warnings& warnings) {
  constexpr std::size_t samples = 64;
  const std::size_t reach = poses.size() / 8 + 1;
  const auto mean_error = [&](const auto& reorder) {
    double sum = 0;
    double count = 0;
    for (std::size_t i = 0; i + reach < poses.size(); i += poses.size() / samples + 1, ++count) {
      const PoseSeries& q = poses.reference;
      const PoseSeries& p = poses.estimate;
      sum += geodesic_angle(inverse(q.orientation(i)) * q.orientation(i + reach),
                            inverse(reorder(p.orientation(i))) * reorder(p.orientation(i + reach)));
    }
    return sum / count * degrees_per_radian;
  };
  const double as_read = mean_error([](Quaternion q) { return q; });
  const double reordered =
      std::min(mean_error([](Quaternion q) { return Quaternion{q.y, q.z, q.w, q.x}; }),
               mean_error([](Quaternion q) { return Quaternion{q.w, q.x, q.y, q.z}; }));
  if (as_read > 1 && reordered < as_read / 4) {
    warnings.add(fmt::format(
        "{}: the other quaternion order fits far better ({:.2g}° against {:.3g}°), so w is "
        "probably misplaced here or in {}; name the columns, as in --est_columns "
        "t,x,y,z,qw,qx,qy,qz",
        poses.estimate.name, reordered, as_read, poses.reference.name));
  }
}

}  // namespace

void MatchedPoses::require_orientations(std::string_view purpose) const {
  if (has_orientations()) return;
  throw Error(fmt::format("{}: has no orientations, which {} needs",
                          (estimate.has_orientations ? reference : estimate).name, purpose));
}

MatchedPoses match(PoseSeries reference, PoseSeries estimate, const MatchOptions& options,
                   Warnings& warnings) {
  check_series(reference);
  check_series(estimate);
  MatchedPoses poses{.reference_poses = reference.size(), .estimate_poses = estimate.size()};
  AssociationOptions association = options.association;
  if (options.estimate_offset) association.offset = estimate_clock_offset(reference, estimate);
  poses.time_offset = association.offset;
  crop(reference, options.start, options.end);

  const std::size_t possible = std::min(reference.size(), estimate.size());
  associate(reference, estimate, association, warnings);
  const bool cropped = options.start || options.end;
  if (2 * estimate.size() < possible && (!cropped || estimate.size() < 3)) {
    warnings.add(fmt::format("{}: only {} of {} poses were matched{}", estimate.name,
                             estimate.size(), possible,
                             estimate.timed() ? "; see --t_max_diff and --t_offset auto" : ""));
  }
  if (options.thinning.at_most || options.thinning.motion) {
    const std::vector<std::size_t> kept = thinned_indices(reference, options.thinning);
    reference.keep(kept);
    estimate.keep(kept);
  }
  poses.reference = std::move(reference);
  poses.estimate = std::move(estimate);
  if (poses.has_orientations() && poses.size() > 2) check_quaternion_order(poses, warnings);

  if (options.alignment.method != AlignMethod::none || options.alignment.correct_scale) {
    PoseSeries& moving = options.move_reference ? poses.reference : poses.estimate;
    const PoseSeries& fixed = options.move_reference ? poses.estimate : poses.reference;
    poses.alignment = fit_alignment(fixed, moving, options.alignment, warnings);
    transform_left(moving, *poses.alignment);
  }
  if (options.plane) {
    project(poses.reference, *options.plane);
    project(poses.estimate, *options.plane);
  }
  return poses;
}

}  // namespace trajudge::evaluate
