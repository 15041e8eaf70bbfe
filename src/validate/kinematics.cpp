#include "validate/kinematics.hpp"

#include <algorithm>
#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "validate/kinematics.cpp"
#include <hwy/foreach_target.h>
// These two must follow foreach_target.h.
#include <hwy/contrib/math/math-inl.h>

#include "geometry/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace trajudge::validate::HWY_NAMESPACE {
namespace {

using namespace trajudge::HWY_NAMESPACE;

constexpr Floats d;
constexpr hn::RebindToSigned<Floats> di;
constexpr std::size_t lanes = lanes_of<Floats>;
constexpr float infinity = std::numeric_limits<float>::infinity();
using Vec = hn::Vec<Floats>;

/// Rows past the last block, into which vectors may reach.
constexpr std::size_t padding = 2 * lanes_per_block;

struct Columns {
  static constexpr std::size_t count = 13;

  float *t, *v;
  float *distance, *yaw, *steered;  ///< Running totals. `steered` counts backward in reverse.
  float *middle, *steering_middle;  ///< The time in the middle of a window; infinite without one.
  float *acceleration, *jerk, *lateral, *yaw_rate, *steering, *steering_rate;
};

constexpr std::size_t rows_for(std::size_t points) {
  return blocks_for(points) * lanes_per_block + padding;
}

/// Iota() of a variable goes through memory lane by lane in Highway 1.0.3, which stalls.
HWY_INLINE auto rows_from(std::int32_t first) { return hn::Iota(di, 0) + hn::Set(di, first); }

/// end[i] is the first row whose key is `width` or more past that of row i, or `count`.
HWY_INLINE void find_window_ends(const float* key, std::size_t count, float width,
                                 std::int32_t* end) {
  // A window of five steps of 0.1 s must not become one of six by rounding.
  const float reach = 0.999F * width;
  std::int32_t row = 0;
  for (std::size_t i = 0; i < count; i += lanes) {
    const Vec target = hn::LoadU(d, key + i) + hn::Set(d, reach);
    const auto just_past =
        hn::And(hn::LoadU(d, key + row) < target, hn::LoadU(d, key + row + 1) >= target);
    if (hn::AllTrue(d, just_past)) {
      hn::StoreU(hn::Min(rows_from(row + 1), hn::Set(di, static_cast<std::int32_t>(count))), di,
                 end + i);
      row = std::min(row + static_cast<std::int32_t>(lanes), static_cast<std::int32_t>(count));
      continue;
    }
    auto passed = hn::Set(di, row);
    for (const float last = key[i + lanes - 1] + reach; key[row] < last; ++row) {
      passed = passed - hn::BitCast(di, hn::VecFromMask(d, hn::Set(d, key[row]) < target));
    }
    hn::StoreU(passed, di, end + i);
  }
}

/// The far ends of the windows that begin at a vector of rows.
class Windows {
 public:
  HWY_INLINE Windows(const std::int32_t* end, std::size_t count) {
    const auto ends = hn::LoadU(di, end);
    const auto last = static_cast<std::int32_t>(count - 1);
    index_ = hn::Min(ends, hn::Set(di, last));
    whole_ = hn::RebindMask(d, ends == index_);
    first_ = hn::AllTrue(di, index_ == rows_from(end[0])) ? end[0] : -1;
  }

  /// Those that the path's end does not cut short.
  HWY_INLINE hn::Mask<Floats> whole() const { return whole_; }

  HWY_INLINE Vec at_end(const float* column) const {
    return first_ >= 0 ? hn::LoadU(d, column + first_) : hn::GatherIndex(d, column, index_);
  }

 private:
  hn::Vec<hn::RebindToSigned<Floats>> index_;
  hn::Mask<Floats> whole_;
  std::int32_t first_;  ///< If the ends are consecutive rows.
};

HWY_INLINE void fill_totals(const VehiclePath& path, const Columns& columns) {
  std::array<Vec, 3> carried{hn::Zero(d), hn::Zero(d), hn::Zero(d)};
  const std::array totals{columns.distance, columns.yaw, columns.steered};
  for (float* total : totals) total[0] = 0;
  for (std::size_t row = 0; row < path.blocks.size() * lanes_per_block; row += lanes) {
    const PoseBlock& block = path.blocks[row / lanes_per_block];
    const auto load = [&](const BlockColumn& column)
                          HWY_ATTR { return hn::Load(d, &column[row % lanes_per_block]); };
    hn::StoreU(load(block.t), d, columns.t + row);
    hn::StoreU(load(block.v), d, columns.v + row);
    const Vec forward =
        hn::MulAdd(load(block.dx), load(block.cos), load(block.dy) * load(block.sin));
    const Vec turn = load(block.turn);
    const std::array<Vec, 3> steps{hn::Sqrt(squared_norm(load(block.dx), load(block.dy))), turn,
                                   hn::IfThenElse(forward < hn::Zero(d), hn::Neg(turn), turn)};
    HWY_UNROLL(3)
    for (std::size_t k = 0; k < steps.size(); ++k) {
      const auto [sums, sum] = prefix_sums(d, steps[k]);
      hn::StoreU(sums + carried[k], d, totals[k] + row + 1);
      carried[k] = carried[k] + sum;
    }
  }
  std::fill_n(columns.t + path.points.size(), padding, infinity);
  std::fill_n(columns.distance + path.points.size(), padding, infinity);
}

HWY_INLINE void fill_rates(const Columns& c, std::size_t count, const std::int32_t* end) {
  for (std::size_t i = 0; i < count; i += lanes) {
    const Windows windows(end + i, count);
    const Vec from = hn::LoadU(d, c.t + i);
    const Vec to = windows.at_end(c.t);
    const auto fits = hn::And(windows.whole(), to > from);
    const Vec pace = hn::IfThenElseZero(fits, hn::Set(d, 1) / (to - from));
    const Vec first_speed = hn::LoadU(d, c.v + i);
    const Vec last_speed = windows.at_end(c.v);
    const Vec yaw_rate = (windows.at_end(c.yaw) - hn::LoadU(d, c.yaw + i)) * pace;
    hn::StoreU((last_speed - first_speed) * pace, d, c.acceleration + i);
    hn::StoreU(yaw_rate, d, c.yaw_rate + i);
    hn::StoreU(yaw_rate * (first_speed + last_speed) * hn::Set(d, 0.5F), d, c.lateral + i);
    hn::StoreU(hn::IfThenElse(fits, (from + to) * hn::Set(d, 0.5F), hn::Set(d, infinity)), d,
               c.middle + i);
  }
}

/// A window that is cut short still counts as `width` long, so a turn on the spot shows.
HWY_INLINE void fill_steering(const Columns& c, std::size_t count, const std::int32_t* end,
                              float width, float wheel_base) {
  for (std::size_t i = 0; i < count; i += lanes) {
    const Windows windows(end + i, count);
    const Vec length =
        hn::Max(windows.at_end(c.distance) - hn::LoadU(d, c.distance + i), hn::Set(d, width));
    const Vec curvature = (windows.at_end(c.steered) - hn::LoadU(d, c.steered + i)) / length;
    hn::StoreU(curvature * hn::Set(d, wheel_base), d, c.steering + i);
    const Vec middle = (hn::LoadU(d, c.t + i) + windows.at_end(c.t)) * hn::Set(d, 0.5F);
    hn::StoreU(hn::IfThenElse(windows.whole(), middle, hn::Set(d, infinity)), d,
               c.steering_middle + i);
  }
  for (std::size_t i = 0; i < count; i += lanes) {
    hn::StoreU(hn::Atan(d, hn::LoadU(d, c.steering + i)), d, c.steering + i);
  }
}

HWY_INLINE void fill_second_rates(const Columns& c, std::size_t count, const std::int32_t* end,
                                  float width) {
  for (std::size_t i = 0; i < count; i += lanes) {
    const Windows windows(end + i, count);
    const auto store_rate = [&](const float* column, const float* middle, float* rate) HWY_ATTR {
      const Vec from = hn::LoadU(d, middle + i);
      const Vec duration = hn::Max(windows.at_end(middle) - from, hn::Set(d, width));
      const Vec change = windows.at_end(column) - hn::LoadU(d, column + i);
      const auto fits = hn::And(windows.whole(), from < hn::Set(d, infinity));
      hn::StoreU(hn::IfThenElseZero(fits, change / duration), d, rate + i);
    };
    store_rate(c.acceleration, c.middle, c.jerk);
    store_rate(c.steering, c.steering_middle, c.steering_rate);
  }
}

HWY_INLINE Series series_of(const float* values, std::size_t count) {
  Vec least = hn::LoadU(d, values);
  Vec most = least;
  for (std::size_t i = lanes; i < count; i += lanes) {
    least = hn::Min(least, hn::LoadU(d, values + i));
    most = hn::Max(most, hn::LoadU(d, values + i));
  }
  return {{values, count}, hn::GetLane(MinOfLanes(d, least)), hn::GetLane(MaxOfLanes(d, most))};
}

Kinematics measure_path(const VehiclePath& path, const KinematicsOptions& options,
                        KinematicsMeter::Storage& storage) {
  const std::size_t count = path.points.size();
  const auto next = [row = storage.numbers.data(), rows = rows_for(count)](std::size_t column) {
    return row + column * rows;
  };
  const Columns c{next(0), next(1), next(2), next(3),  next(4),  next(5), next(6),
                  next(7), next(8), next(9), next(10), next(11), next(12)};
  std::int32_t* time_end = storage.indices.data();
  std::int32_t* distance_end = time_end + rows_for(count);
  // A short plan is one window, unless it is too short to say anything.
  const auto time_window = static_cast<float>(std::clamp(
      path.points.t.back() - path.points.t.front(), options.time_window / 10, options.time_window));
  const auto curvature_window = static_cast<float>(options.curvature_window);

  fill_totals(path, c);
  find_window_ends(c.t, count, time_window, time_end);
  find_window_ends(c.distance, count, curvature_window, distance_end);
  fill_rates(c, count, time_end);
  fill_steering(c, count, distance_end, curvature_window, static_cast<float>(options.wheel_base));
  fill_second_rates(c, count, time_end, time_window);
  return {series_of(c.v, count),
          series_of(c.acceleration, count),
          series_of(c.jerk, count),
          series_of(c.lateral, count),
          series_of(c.yaw_rate, count),
          series_of(c.steering, count),
          series_of(c.steering_rate, count)};
}

void reserve_storage(std::size_t points, KinematicsMeter::Storage& storage) {
  if (storage.indices.size() >= 2 * rows_for(points)) return;
  storage.numbers.resize(Columns::count * rows_for(points));
  storage.indices.resize(2 * rows_for(points));
}

}  // namespace
}  // namespace trajudge::validate::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace trajudge::validate {

HWY_EXPORT(measure_path);
HWY_EXPORT(reserve_storage);

void KinematicsMeter::reserve(std::size_t points) {
  HWY_DYNAMIC_DISPATCH(reserve_storage)(points, storage_);
}

Kinematics KinematicsMeter::measure(const VehiclePath& path, const KinematicsOptions& options) {
  return HWY_DYNAMIC_DISPATCH(measure_path)(path, options, storage_);
}

}  // namespace trajudge::validate
#endif
