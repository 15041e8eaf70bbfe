#include "pose_source.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>

#include "files.hpp"
#include "io/poses/matrices.hpp"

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

/// Rows of an optional time, a position and an optional quaternion, if they are so plainly sound
/// that a PoseCollector would have nothing to say. This is much quicker than it.
template <bool timed, bool oriented>
std::optional<PoseSeries> plain_series(std::span<const double> rows) {
  constexpr std::size_t first = timed ? 1 : 0;
  constexpr std::size_t width = first + (oriented ? 7 : 3);
  constexpr std::size_t block = 128;
  const std::size_t count = rows.size() / width;
  PoseSeries poses{.has_orientations = oriented};
  const std::array columns{&poses.x,  &poses.y,  &poses.z,  &poses.qx,
                           &poses.qy, &poses.qz, &poses.qw, &poses.times};
  for (std::size_t c = 0; c < 7 + first; ++c) columns[c]->reserve(count);
  std::array<std::array<double, block>, 8> staged;
  auto& [x, y, z, qx, qy, qz, qw, t] = staged;
  double before = -4e9;
  for (std::size_t start = 0; start < count; start += block) {
    const std::size_t size = std::min(block, count - start);
    for (std::size_t i = 0; i < size; ++i) {
      const double* const row = &rows[(start + i) * width];
      Pose pose{{row[first], row[first + 1], row[first + 2]}, {}};
      if constexpr (oriented)
        pose.rotation = {row[width - 4], row[width - 3], row[width - 2], row[width - 1]};
      const double square = dot(pose.rotation, pose.rotation);
      const bool sound =
          square > 0.25 && square < 4 && dot(pose.translation, pose.translation) < 1e100;
      if (!sound) return std::nullopt;
      if (timed && !(row[0] - std::exchange(before, row[0]) > 1e-8)) return std::nullopt;
      const Quaternion q = normalized(pose.rotation);
      std::tie(x[i], y[i], z[i], t[i]) =
          std::tie(row[first], row[first + 1], row[first + 2], row[0]);
      std::tie(qx[i], qy[i], qz[i], qw[i]) = std::tie(q.x, q.y, q.z, q.w);
    }
    for (std::size_t c = 0; c < 7 + first; ++c) {
      columns[c]->insert(columns[c]->end(), staged[c].data(), staged[c].data() + size);
    }
  }
  if (count == 0 || before > 4e9) return std::nullopt;
  if (!timed) {
    poses.frames.resize(count);
    std::iota(poses.frames.begin(), poses.frames.end(), 0);
    poses.source_rows = count;
  }
  return poses;
}

std::optional<PoseSeries> plain_series(const Array& rows) {
  switch (rows.shape(1)) {
    case 3:
      return plain_series<false, false>(span_of(rows));
    case 4:
      return plain_series<true, false>(span_of(rows));
    case 7:
      return plain_series<false, true>(span_of(rows));
    case 8:
      return plain_series<true, true>(span_of(rows));
    default:
      return std::nullopt;
  }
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
  if (std::optional<PoseSeries> plain = plain_series(rows_)) {
    plain->name = role_;
    return std::move(*plain);
  }
  const std::size_t count = rows_.shape(0);
  const std::size_t width = rows_.shape(1);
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
