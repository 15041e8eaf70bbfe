#include "pose_source.hpp"

#include <cmath>
#include <numbers>

#include "files.hpp"
#include "io/poses/matrices.hpp"
#include "large_buffers.hpp"
#include "trajectory/pose_rows.hpp"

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

PoseSeries with_room(const std::string& name, std::size_t count) {
  PoseSeries s{.name = name};
  for (auto* column : {&s.x, &s.y, &s.z, &s.qx, &s.qy, &s.qz, &s.qw, &s.times}) {
    reserve_large(*column, count);
  }
  return s;
}

}  // namespace

Source::Source(nb::handle source, std::string role, const nb::dict& options)
    : role_(std::move(role)) {
  if (!nb::isinstance<nb::tuple>(source)) {
    rows_ = nb::cast<Array>(source);
    return;
  }
  std::tie(file_.path, file_.topic) = nb::cast<std::pair<Path, std::string>>(source);
  read_option(options, "columns", file_.table.columns);
  const bool is_reference = role_ == "reference";
  read_option(options, is_reference ? "ref_columns" : "est_columns", file_.table.columns);
  file_.table.time_unit =
      time_unit_option(options, is_reference ? "ref_time_unit" : "est_time_unit");
  if (!file_.table.time_unit) file_.table.time_unit = time_unit_option(options);
  file_.table.covariances = role_ == "estimate" && option<bool>(options, "covariances");
}

PoseSeries Source::read(Call& call) {
  if (rows_.is_valid()) return collect(call);
  if (io::is_bag(file_.path)) file_.bag = std::make_shared<io::Bag>(file_.path, call.warnings);
  if (!file_.bag && !file_.topic.empty())
    throw Error(file_.path.string() + ": is no bag, so it has no topic " + file_.topic);
  jobs::choose_topic(file_, role_, {});
  return std::move(
      jobs::read_sources({&file_, 1}, 1, [&](double /*share*/) { call.poll(); }, call.warnings)[0]);
}

PoseSeries Source::collect(Call& call) const {
  const std::size_t count = rows_.shape(0);
  const std::size_t width = rows_.shape(1);
  if (auto sound = series_of_sound_rows(span_of(rows_), width, with_room(role_, count))) {
    return std::move(*sound);
  }
  const std::size_t timed = width == 4 || width == 8 ? 1 : 0;
  PoseCollector collector(role_, count);
  for (std::size_t i = 0; i < count; ++i) {
    if (i % 65536 == 0) call.poll();
    const double* const row = rows_.data() + i * width;
    const Pose pose = pose_of(row + timed, width - timed, role_);
    if (timed == 1) {
      collector.add(i, rough_stamp(row[0]), row[0], pose);
    } else {
      collector.add_frame(i, static_cast<std::int64_t>(i), pose);
    }
  }
  const auto locate = [&](std::size_t row) { return role_ + '[' + std::to_string(row) + ']'; };
  PoseSeries poses = std::move(collector).finish(locate, call.warnings);
  poses.stamps = {};
  poses.has_orientations = width > 4;
  if (timed == 0) poses.source_rows = count;
  return poses;
}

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

}  // namespace trajudge::python
