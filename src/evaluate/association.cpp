#include "trajudge/evaluate/association.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "evaluate/nearest.hpp"
#include "trajudge/base/error.hpp"
#include "trajudge/evaluate/editing.hpp"

namespace trajudge::evaluate {
namespace {

/// Indices of the poses that belong together in two series.
struct Partners {
  std::vector<std::size_t> first;
  std::vector<std::size_t> second;
  double least_gap = std::numeric_limits<double>::infinity();
};

Partners nearest_partners(std::span<const double> driving, std::span<const double> other,
                          double shift, double max_difference) {
  Partners partners;
  partners.first.reserve(driving.size());
  partners.second.reserve(driving.size());
  NearestWalk walk(other.size());
  for (std::size_t i = 0; i < driving.size(); ++i) {
    const auto gap = [&](std::size_t j) { return (other[j] + shift) - driving[i]; };
    const std::size_t j = walk.next(0, gap);
    partners.least_gap = std::min(partners.least_gap, std::abs(gap(j)));
    if (std::abs(gap(j)) > max_difference) continue;
    partners.first.push_back(i);
    partners.second.push_back(j);
  }
  return partners;
}

[[noreturn]] void refuse_times(const PoseSeries& reference, const PoseSeries& estimate,
                               const AssociationOptions& options, double least_gap) {
  const double first = estimate.times.front() + options.offset;
  const double last = estimate.times.back() + options.offset;
  if (last < reference.times.front() || first > reference.times.back()) {
    throw Error(
        fmt::format("{}: no overlap in time: it runs from {:.3f} to {:.3f} s{}, and {} from {:.3f} "
                    "to {:.3f} s; "
                    "if their clocks differ, give --t_offset SECONDS or --t_offset auto",
                    estimate.name, first, last, options.offset == 0 ? "" : " with the offset",
                    reference.name, reference.times.front(), reference.times.back()));
  }
  throw Error(
      fmt::format("{}: no stamp is within {:g} s of one in {}; the nearest is {:.3g} s away; raise "
                  "--t_max_diff, or give --t_offset",
                  estimate.name, options.max_difference, reference.name, least_gap));
}

void associate_by_time(PoseSeries& reference, PoseSeries& estimate,
                       const AssociationOptions& options) {
  const bool estimate_drives = estimate.size() <= reference.size();
  PoseSeries& driving = estimate_drives ? estimate : reference;
  PoseSeries& other = estimate_drives ? reference : estimate;
  const double shift = estimate_drives ? -options.offset : options.offset;
  const Partners partners =
      nearest_partners(driving.times, other.times, shift, options.max_difference);
  if (partners.first.empty()) refuse_times(reference, estimate, options, partners.least_gap);
  driving.keep(partners.first);
  if (options.method == SyncMethod::nearest_time) {
    other.keep(partners.second);
    return;
  }
  std::vector<Pose> between;
  between.reserve(driving.size());
  for (const double time : driving.times) between.push_back(other.at_time(time - shift));
  other.keep(partners.second);
  for (std::size_t i = 0; i < other.size(); ++i) other.set_pose(i, between[i]);
  other.times = driving.times;
  other.stamps = driving.stamps;
  if (shift != 0) shift_time(other, -shift);
}

/// A series' own frames; for one with time, its stamps if they are frames, or else its rows.
std::vector<double> frames_of(const PoseSeries& poses, bool by_row) {
  if (!poses.timed()) return {poses.frames.begin(), poses.frames.end()};
  if (!by_row) return poses.times;
  std::vector<double> rows(poses.size());
  std::iota(rows.begin(), rows.end(), 0.0);
  return rows;
}

/// How many rows the series had, if nothing but their order says which is which.
std::optional<std::size_t> plain_rows(const PoseSeries& poses) {
  if (!poses.timed()) return poses.source_rows;
  const bool frame_numbers = std::ranges::all_of(
      poses.times, [](double time) { return time == std::floor(time) && time < 1e7; });
  return frame_numbers ? std::nullopt : std::optional(poses.size());
}

void associate_by_frame(PoseSeries& reference, PoseSeries& estimate, Warnings& warnings) {
  const std::optional<std::size_t> reference_rows = plain_rows(reference);
  const std::optional<std::size_t> estimate_rows = plain_rows(estimate);
  if (reference_rows && estimate_rows && reference_rows != estimate_rows) {
    throw Error(fmt::format(
        "{} has {} poses and {} has {}; without stamps in both they are paired row by row, so "
        "start each row with its stamp or frame index",
        reference.name, *reference_rows, estimate.name, *estimate_rows));
  }
  if (reference.timed() || estimate.timed()) {
    warnings.add(fmt::format("{}: has no stamps, so the poses were paired by frame",
                             (reference.timed() ? estimate : reference).name));
  }
  const std::vector<double> reference_frames = frames_of(reference, reference_rows.has_value());
  const std::vector<double> estimate_frames = frames_of(estimate, estimate_rows.has_value());
  // An index that ends at the other's number of rows must have started at 1.
  const auto starts_at_one = [](std::span<const double> frames, std::optional<std::size_t> rows) {
    return rows && frames.front() >= 1 && frames.back() == static_cast<double>(*rows);
  };
  double shift = starts_at_one(estimate_frames, reference_rows) ? 1 : 0;
  if (starts_at_one(reference_frames, estimate_rows)) shift = -1;
  if (shift != 0) {
    warnings.add(fmt::format("{}: assumed that its frames count from 1",
                             (shift > 0 ? estimate : reference).name));
  }
  const Partners partners = nearest_partners(estimate_frames, reference_frames, shift, 0);
  if (partners.first.empty()) {
    throw Error(fmt::format("{}: its frames {} to {} include none of the frames {} to {} of {}",
                            estimate.name, estimate_frames.front(), estimate_frames.back(),
                            reference_frames.front(), reference_frames.back(), reference.name));
  }
  estimate.keep(partners.first);
  reference.keep(partners.second);
}

}  // namespace

void associate(PoseSeries& reference, PoseSeries& estimate, const AssociationOptions& options,
               Warnings& warnings) {
  if (!(options.max_difference >= 0) || !std::isfinite(options.offset)) {
    throw Error("--t_max_diff must be 0 or more, and --t_offset finite");
  }
  if (reference.timed() && estimate.timed()) {
    associate_by_time(reference, estimate, options);
  } else if (options.offset != 0) {
    throw Error(fmt::format("{}: has no stamps, which --t_offset needs",
                            (reference.timed() ? estimate : reference).name));
  } else {
    associate_by_frame(reference, estimate, warnings);
  }
}

}  // namespace trajudge::evaluate
