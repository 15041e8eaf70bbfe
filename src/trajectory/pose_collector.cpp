#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "trajudge/base/error.hpp"
#include "trajudge/trajectory/poses.hpp"

namespace trajudge {
namespace {

/// Where a second run begins: from there on, three or more keys rise but stay behind those before.
/// A key or two out of place, or a list that is reversed or shuffled, is no second run.
template <class Key>
std::optional<std::size_t> find_restart(const std::vector<Key>& keys) {
  std::size_t falls = 0;
  for (std::size_t i = 1; i < keys.size(); ++i) falls += keys[i] < keys[i - 1] ? 1 : 0;
  if (falls > 1 && 3 * falls > keys.size()) return std::nullopt;
  for (std::size_t i = 2; i + 1 < keys.size(); ++i) {
    if (keys[i] >= keys[i - 1]) continue;
    const std::size_t last = std::min(i + 2, keys.size() - 1);
    if (keys[i] < keys[i - 2] && keys[i] < keys[i + 1] && keys[last] <= keys[i - 1]) return i;
  }
  return std::nullopt;
}

struct Ordering {
  PoseSeries& series;
  std::span<const std::size_t> origins;
  PoseCollector::Locate locate;
  Warnings& warnings;

  /// `keys` is the column of the series that orders it, and `noun` its name.
  template <class Key>
  void sort_by(const std::vector<Key>& keys, std::string_view noun) const {
    const auto disorder = std::ranges::is_sorted_until(keys);
    if (disorder == keys.end()) return;
    if (const auto i = find_restart(keys)) {
      const auto show = [&](std::size_t at) {
        return series.timed() ? format_seconds(series.stamps[at]) + " s"
                              : std::to_string(series.frames[at]);
      };
      throw Error(fmt::format(
          "{}: the {} jumps back from {} to {} and runs on, so there are two runs; split them here",
          locate(origins[*i]), noun, show(*i - 1), show(*i)));
    }
    warnings.add(fmt::format("{}: is out of order, so the poses were sorted by {}",
                             locate(origins[static_cast<std::size_t>(disorder - keys.begin())]),
                             noun));
    std::vector<std::size_t> order(keys.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::size_t i) { return std::pair(keys[i], i); });
    series.keep(order);
  }
};

void check_repeated_stamps(const PoseSeries& series, Warnings& warnings) {
  std::size_t repeats = 0;
  std::size_t conflicts = 0;
  Stamp first{};
  for (std::size_t i = 1; i < series.stamps.size(); ++i) {
    if (series.stamps[i] != series.stamps[i - 1]) continue;
    if (repeats++ == 0) first = series.stamps[i];
    if (series.pose(i) != series.pose(i - 1)) ++conflicts;
  }
  if (conflicts > 1 && 4 * conflicts > series.size()) {
    const std::size_t distinct = series.size() - repeats;
    if (distinct == 1 && first == Stamp{}) {
      throw Error(
          fmt::format("{}: every stamp is 0, so its writer never filled them in", series.name));
    }
    throw Error(fmt::format(
        "{}: {} rows share {} stamp{}, the first being {} s; write the stamps with more digits",
        series.name, series.size(), distinct, distinct == 1 ? "" : "s", format_seconds(first)));
  }
  if (repeats > 0) {
    warnings.add(fmt::format("{}: {} of {} poses repeat the stamp before, first at {} s",
                             series.name, repeats, series.size(), format_seconds(first)));
  }
}

}  // namespace

PoseCollector::PoseCollector(std::string name, std::size_t expected_poses)
    : expected_poses_(expected_poses) {
  PoseSeries& s = series_;
  s.name = std::move(name);
  for (auto* column : {&s.x, &s.y, &s.z, &s.qx, &s.qy, &s.qz, &s.qw}) {
    column->reserve(expected_poses);
  }
  origins_.reserve(expected_poses);
}

bool PoseCollector::add_pose(std::size_t origin, const Pose& pose, bool usable) {
  // Beyond this no position is a measurement, and sums of squares could overflow.
  constexpr double farthest = 1e100;
  const double square = dot(pose.rotation, pose.rotation);
  if (!usable || !std::isfinite(square) || square < 1e-15 ||
      !(dot(pose.translation, pose.translation) < farthest * farthest)) {
    if (dropped_++ == 0) first_dropped_ = origin;
    return false;
  }
  series_.push_back(pose);
  origins_.push_back(origin);
  return true;
}

bool PoseCollector::add(std::size_t origin, const std::optional<Stamp>& stamp, double seconds,
                        const Pose& pose) {
  if (!add_pose(origin, pose, stamp.has_value())) return false;
  if (series_.times.empty()) {
    series_.times.reserve(expected_poses_);
    series_.stamps.reserve(expected_poses_);
  }
  series_.times.push_back(seconds);
  series_.stamps.push_back(*stamp);
  return true;
}

bool PoseCollector::add_frame(std::size_t origin, std::int64_t frame, const Pose& pose) {
  if (!add_pose(origin, pose, true)) return false;
  series_.frames.push_back(frame);
  return true;
}

PoseSeries PoseCollector::finish(Locate locate, Warnings& warnings) && {
  if (dropped_ > 0) {
    const std::string message = fmt::format(
        "{}: dropped {} row{} with a missing or infinite value or a quaternion of zeros; "
        "this is the first",
        locate(first_dropped_), dropped_, dropped_ == 1 ? "" : "s");
    if (series_.size() == 0) throw Error(message + ", and no pose is left");
    warnings.add(message);
  }
  if (series_.size() == 0) throw Error(fmt::format("{}: has no poses", series_.name));
  for (std::size_t i = 0; i < series_.size(); ++i) {
    series_.set_orientation(i, normalized(series_.orientation(i)));
  }
  const Ordering ordering{series_, origins_, locate, warnings};
  ordering.sort_by(series_.stamps, "time");
  ordering.sort_by(series_.frames, "frame index");
  if (const auto twice = std::ranges::adjacent_find(series_.frames);
      twice != series_.frames.end()) {
    throw Error(
        fmt::format("{}: has frame {} twice; remove one of the rows", series_.name, *twice));
  }
  check_repeated_stamps(series_, warnings);
  return std::move(series_);
}

}  // namespace trajudge
