#include "trajudge/trajectory/screening.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "trajudge/geometry/point.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "trajectory/screening.cpp"
#include <hwy/foreach_target.h>

#include "geometry/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace trajudge::HWY_NAMESPACE {
namespace {

/// True only if nothing is wrong. False may also mean few points, or values whose sum overflows.
bool is_plainly_sound(const CandidatePoints& points) {
  constexpr Doubles d;
  constexpr std::size_t lanes = lanes_of<Doubles>;
  if (points.size() <= lanes) return false;
  const double* v_lat = points.v_lat.empty() ? points.v.data() : points.v_lat.data();
  auto sum = hn::Zero(d);  // Not finite if any of its terms is not.
  auto rising = hn::FirstN(d, lanes);
  const auto add = [&](std::size_t row, std::size_t step) HWY_ATTR {
    const auto load = [&](const double* column) HWY_ATTR { return hn::LoadU(d, column + row); };
    sum = sum + ((load(points.t.data()) + load(points.x.data())) +
                 (load(points.y.data()) + load(points.yaw.data())) +
                 (load(points.v.data()) + load(v_lat)));
    rising = hn::And(rising, hn::LoadU(d, &points.t[step]) < hn::LoadU(d, &points.t[step + 1]));
  };
  const std::size_t last = points.size() - lanes;
  for (std::size_t row = 0; row < last; row += lanes) add(row, row);
  add(last, last - 1);
  return hn::AllTrue(d, hn::And(rising, hn::IsFinite(sum)));
}

}  // namespace
}  // namespace trajudge::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace trajudge {
namespace {

HWY_EXPORT(is_plainly_sound);

bool all_finite(const CandidatePoints& points) {
  return std::ranges::all_of(
      std::array{points.t, points.x, points.y, points.yaw, points.v, points.v_lat},
      [](std::span<const double> column) {
        return std::ranges::all_of(column, [](double value) { return std::isfinite(value); });
      });
}

/// Gives each step the time that its length takes at its mean speed, up to where the plan stops.
CandidatePoints with_derived_times(const CandidatePoints& points, std::span<double> times) {
  constexpr double standing = 1e-3;  // m/s
  times[0] = 0;
  std::size_t count = 1;
  for (; count < points.size(); ++count) {
    const double speed = (std::abs(points.v[count - 1]) + std::abs(points.v[count])) / 2;
    if (speed < standing) break;
    const Point2 step{points.x[count] - points.x[count - 1], points.y[count] - points.y[count - 1]};
    times[count] = times[count - 1] + norm(step) / speed;
    if (!std::isfinite(times[count])) break;
  }
  CandidatePoints timed = points.slice(0, count);
  timed.t = times.first(count);
  return timed;
}

/// `points.t` may already be the start of `storage`: rows only move toward the front.
CandidatePoints without_repeated_times(const CandidatePoints& points, std::span<double> storage) {
  const std::size_t size = points.size();
  const auto column = [&](std::size_t index) { return storage.subspan(index * size, size); };
  const PointColumns<double> kept{column(0), column(1), column(2), column(3), column(4), column(5)};
  std::size_t count = 0;
  for (std::size_t row = 0; row < size; ++row) {
    if (count > 0 && points.t[row] == kept.t[count - 1]) continue;
    kept.t[count] = points.t[row];
    kept.x[count] = points.x[row];
    kept.y[count] = points.y[row];
    kept.yaw[count] = points.yaw[row];
    kept.v[count] = points.v[row];
    kept.v_lat[count] = points.v_lat.empty() ? 0 : points.v_lat[row];
    ++count;
  }
  return kept.slice(0, count);
}

}  // namespace

std::string_view to_string(Invalid reason) {
  constexpr std::array<std::string_view, 4> names{"not_finite", "time_order", "too_short",
                                                  "out_of_reach"};
  return names[static_cast<std::size_t>(reason)];
}

ScreenedPoints screen_points(const CandidatePoints& points, std::span<double> storage) {
  if (HWY_DYNAMIC_DISPATCH(is_plainly_sound)(points)) return {points};
  if (!all_finite(points)) return {.invalid = Invalid::not_finite};
  if (!std::ranges::is_sorted(points.t)) return {.invalid = Invalid::time_order};
  ScreenedPoints screened{points};
  if (points.size() > 1 && points.t.front() == 0 && points.t.back() == 0) {
    screened.points = with_derived_times(points, storage);
    screened.times_derived = true;
  }
  screened.points = without_repeated_times(screened.points, storage);
  if (screened.points.size() < 2) screened.invalid = Invalid::too_short;
  return screened;
}

}  // namespace trajudge
#endif
