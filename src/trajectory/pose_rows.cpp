#include "trajectory/pose_rows.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "trajectory/pose_rows.cpp"
#include <hwy/foreach_target.h>
// This must follow foreach_target.h.
#include "geometry/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace trajudge::HWY_NAMESPACE {
namespace {

/// Appends the rows to the columns of `poses`, a block at a time. False if one is not sound.
HWY_FLATTEN bool append_rows(std::span<const double> rows, std::size_t width, PoseSeries& poses) {
  constexpr std::size_t block = 128;
  const std::size_t count = rows.size() / width;
  const std::size_t timed = width % 4 == 0 ? 1 : 0;
  const std::array columns{&poses.x,  &poses.y,  &poses.z,  &poses.qx,
                           &poses.qy, &poses.qz, &poses.qw, &poses.times};
  const auto used = std::span(columns).first(7 + timed);
  for (std::vector<double>* column : used) column->reserve(count);

  std::array<std::array<double, block>, columns.size()> staged;
  for (std::size_t start = 0; start < count; start += block) {
    const std::size_t size = std::min(block, count - start);
    Lanes faults(0);
    for (std::size_t i = 0; i < size; i += Lanes::count) {
      // Spare lanes repeat the last row.
      std::array<const double*, Lanes::count> row{};
      for (std::size_t lane = 0; lane < row.size(); ++lane) {
        row[lane] = &rows[std::min(start + i + lane, count - 1) * width];
      }
      const auto field = [&](std::size_t index) HWY_ATTR {
        return Lanes::gather([&](std::size_t lane) { return row[lane][index]; });
      };
      const BasicVector3<Lanes> p{field(timed), field(timed + 1), field(timed + 2)};
      BasicQuaternion<Lanes> q{Lanes(0), Lanes(0), Lanes(0), Lanes(1)};
      if (width > 4) q = {field(timed + 3), field(timed + 4), field(timed + 5), field(timed + 6)};
      const Lanes oddness = abs(dot(q, q) - Lanes(1)) + Lanes(1e-100) * dot(p, p);
      faults = select(oddness < Lanes(0.5), faults, Lanes(1));
      q = normalized(q);
      const std::array values{p.x, p.y, p.z, q.x, q.y, q.z, q.w, field(0)};
      HWY_UNROLL(8)
      for (std::size_t c = 0; c < values.size(); ++c) values[c].store(&staged[c][i]);
    }
    if (any(Lanes(0) < faults)) return false;
    for (std::size_t c = 0; c < used.size(); ++c) {
      used[c]->insert(used[c]->end(), staged[c].data(), staged[c].data() + size);
    }
  }
  return true;
}

}  // namespace
}  // namespace trajudge::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace trajudge {
namespace {

HWY_EXPORT(append_rows);

/// Whether each is a stamp of its own, later than the one before.
bool plainly_rise(std::span<const double> times) {
  const auto too_close = [](double before, double after) { return !(after - before > 1e-8); };
  return times.front() > -4e9 && times.back() < 4e9 &&
         std::ranges::adjacent_find(times, too_close) == times.end();
}

}  // namespace

std::optional<PoseSeries> series_of_sound_rows(std::span<const double> rows, std::size_t width,
                                               PoseSeries poses) {
  if (rows.empty() || (width != 3 && width != 4 && width != 7 && width != 8)) return std::nullopt;
  poses.has_orientations = width > 4;
  if (!HWY_DYNAMIC_DISPATCH(append_rows)(rows, width, poses)) return std::nullopt;
  if (poses.timed()) {
    if (!plainly_rise(poses.times)) return std::nullopt;
  } else {
    poses.frames.resize(poses.size());
    std::iota(poses.frames.begin(), poses.frames.end(), 0);
    poses.source_rows = poses.size();
  }
  return poses;
}

}  // namespace trajudge
#endif
