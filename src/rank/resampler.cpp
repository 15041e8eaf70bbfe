#include "rank/resampler.hpp"

#include <cmath>
#include <numbers>

#include "trajudge/geometry/angle.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "rank/resampler.cpp"
#include <hwy/foreach_target.h>

#include "geometry/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace trajudge::rank::HWY_NAMESPACE {
namespace {

using namespace trajudge::HWY_NAMESPACE;

/// The number of points if there is no anchor.
std::size_t search_anchor(const CandidatePoints& points, const EgoState& ego, bool any_will_do) {
  constexpr double reach = 10;  // m, inclusive
  constexpr double just_beyond = reach * reach * (1 + std::numeric_limits<double>::epsilon());
  std::size_t anchor = points.size();
  double least = just_beyond;
  const auto consider = [&](auto d, std::size_t first) HWY_ATTR {
    const auto dx = hn::LoadU(d, &points.x[first]) - hn::Set(d, ego.x);
    const auto dy = hn::LoadU(d, &points.y[first]) - hn::Set(d, ego.y);
    const auto squares = dx * dx + dy * dy;  // Not fused, so that every CPU picks the same point.
    if (HWY_LIKELY(hn::AllFalse(d, squares < hn::Set(d, least)))) return;
    const auto squared = to_array(d, squares);
    for (std::size_t lane = 0; lane < squared.size(); ++lane) {
      if (squared[lane] < least &&
          std::abs(wrap_angle(points.yaw[first + lane] - ego.yaw)) <= std::numbers::pi / 2) {
        least = squared[lane];
        anchor = first + lane;
      }
    }
  };
  if (any_will_do) consider(hn::CappedTag<double, 1>(), 0);
  if (anchor == points.size()) for_each_vector(Doubles(), points.size(), consider);
  return anchor;
}

/// Far-off points are drawn in to where floats, and their squares, are still finite.
HWY_INLINE void localise(std::span<const double> column, double origin, float* local) {
  for_each_vector(Floats(), column.size(), [&](auto d, std::size_t first) HWY_ATTR {
    const auto relative = narrow(d, [&](auto wide, std::size_t lane) HWY_ATTR {
      return hn::LoadU(wide, &column[first + lane]) - hn::Set(wide, origin);
    });
    constexpr auto limit = static_cast<float>(PolylineIndex::max_coordinate);
    hn::StoreU(hn::Clamp(relative, hn::Set(d, -limit), hn::Set(d, limit)), d, local + first);
  });
}

/// Lays a path out in `storage` and fills in its positions.
HWY_INLINE LocalPath start_path(const CandidatePoints& points, Point2 origin, float* storage) {
  const std::size_t count = points.size();
  localise(points.x, origin.x, storage);
  localise(points.y, origin.y, storage + count);
  return {{storage, count}, {storage + count, count}, {storage + 2 * count, count}};
}

HWY_INLINE void add_arc_lengths(std::size_t count, float* storage) {
  arc_lengths(storage, storage + count, count, storage + 2 * count);
}

LocalPath localise_path(const CandidatePoints& points, Point2 origin, std::span<float> storage) {
  const LocalPath path = start_path(points, origin, storage.data());
  add_arc_lengths(points.size(), storage.data());
  return path;
}

/// Finds where the samples fall among the points. In double: points may be a microsecond apart.
/// Candidates mostly share their times, so the steps of another are tried before any search.
HWY_INLINE void place_samples(const SampledCandidate& candidate, const Resampler::Shape& shape,
                              const std::int32_t* guess, std::int32_t* step, double* fraction) {
  constexpr Doubles d;
  constexpr hn::Rebind<std::int32_t, Doubles> di;
  const std::span<const double> t = candidate.points.t;
  const auto last_step = static_cast<std::int32_t>(t.size() - 2);
  step[0] = std::min(static_cast<std::int32_t>(candidate.anchor), last_step);
  fraction[0] = candidate.anchor + 1 == t.size() ? 1 : 0;
  const auto start = hn::Set(d, t[candidate.anchor]);
  const auto end = hn::Set(d, t.back());
  const auto resolution = hn::Set(d, shape.resolution);
  auto number = hn::Iota(d, 1);
  for (std::size_t k = 1; k <= shape.stride; k += lanes_of<Doubles>) {
    const auto time = start + number * resolution;
    number = number + hn::Set(d, lanes_of<Doubles>);
    hn::StoreU(hn::Min(hn::LoadU(di, guess + k), hn::Set(di, last_step)), di, step + k);
    auto ends = load_pairs(d, t.data(), step + k);
    if (!hn::AllTrue(d,
                     hn::And(ends.first <= time, hn::Or(time < ends.second, ends.second == end)))) {
      find_steps<double>(t, to_array(d, time), step + k);
      ends = load_pairs(d, t.data(), step + k);
    }
    hn::StoreU(fraction_between(d, ends, time), d, fraction + k);
  }
}

HWY_INLINE void fill_samples(const SampledCandidate& candidate, std::size_t row, std::size_t stride,
                             Resampler::Columns& columns) {
  constexpr Floats d;
  for (std::size_t k = 0; k < stride; k += lanes_of<Floats>) {
    const std::int32_t* step = &columns.step[row * (stride + 1) + k];
    const double* fraction = &columns.fraction[row * (stride + 1) + k];
    const std::size_t at = row * stride + k;
    const auto part = narrow(
        d, [&](auto wide, std::size_t lane) HWY_ATTR { return hn::LoadU(wide, fraction + lane); });
    const auto yaw = narrow(d, [&](auto wide, std::size_t lane) HWY_ATTR {
      const auto [from, to] = load_pairs(wide, candidate.points.yaw.data(), step + lane);
      const auto turn = wrap_angles(wide, to - from);
      return wrap_angles(wide, hn::MulAdd(hn::LoadU(wide, fraction + lane), turn, from));
    });
    const auto x = interpolate(d, candidate.path.x.data(), step, part);
    const auto y = interpolate(d, candidate.path.y.data(), step, part);
    const auto arc_length = interpolate(d, candidate.path.arc_length.data(), step, part);
    hn::StoreU(x, d, &columns.x[at]);
    hn::StoreU(y, d, &columns.y[at]);
    hn::StoreU(yaw, d, &columns.yaw[at]);
    hn::StoreU(arc_length, d, &columns.arc_length[at]);
  }
}

/// Starts loading part number `part` of `parts` of a column into the second-level cache.
HWY_INLINE void prefetch_part(std::span<const double> column, std::size_t part, std::size_t parts) {
  constexpr std::size_t line = 64 / sizeof(double);
  const std::size_t share =
      static_cast<std::uint32_t>(column.size()) / static_cast<std::uint32_t>(parts);
  for (std::size_t i = part * share; i < (part + 1) * share; i += line)
    __builtin_prefetch(&column[i], 0, 2);
}

// One stage at a time for all candidates, so that no load waits for the store just before it.
// These stages leave the memory bus idle, so the next points are fetched a little at a time.
void sample_all(std::span<SampledCandidate> candidates, Point2 origin,
                const CandidatePoints& upcoming, const Resampler::Shape& shape,
                Resampler::Columns& columns) {
  const std::size_t rows = candidates.size();
  for (std::size_t row = 0, at = 0; row < rows; ++row) {
    prefetch_part(upcoming.t, row, rows);
    candidates[row].path = start_path(candidates[row].points, origin, &columns.paths[at]);
    at += local_path_storage_per_point * candidates[row].points.size();
  }
  for (std::size_t row = 0, at = 0; row < rows; ++row) {
    prefetch_part(upcoming.x, row, rows);
    add_arc_lengths(candidates[row].points.size(), &columns.paths[at]);
    at += local_path_storage_per_point * candidates[row].points.size();
  }
  for (std::size_t row = 0; row < rows; ++row) {
    prefetch_part(upcoming.y, row, rows);
    prefetch_part(upcoming.yaw, row, rows);
    const std::size_t at = row * (shape.stride + 1);
    const std::size_t before = row == 0 ? at : at - (shape.stride + 1);
    place_samples(candidates[row], shape, &columns.step[before], &columns.step[at],
                  &columns.fraction[at]);
  }
  for (std::size_t row = 0; row < rows; ++row) {
    prefetch_part(upcoming.v, row, rows);
    prefetch_part(upcoming.v_lat, row, rows);
    fill_samples(candidates[row], row, shape.stride, columns);
  }
}

}  // namespace
}  // namespace trajudge::rank::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace trajudge::rank {

HWY_EXPORT(search_anchor);
HWY_EXPORT(localise_path);
HWY_EXPORT(sample_all);

std::size_t find_anchor(const CandidatePoints& points, const EgoState& ego) {
  return HWY_DYNAMIC_DISPATCH(search_anchor)(points, ego, false);
}

bool has_anchor(const CandidatePoints& points, const EgoState& ego) {
  return HWY_DYNAMIC_DISPATCH(search_anchor)(points, ego, true) < points.size();
}

LocalPath make_local_path(const CandidatePoints& points, Point2 origin, std::span<float> storage) {
  return HWY_DYNAMIC_DISPATCH(localise_path)(points, origin, storage);
}

void Resampler::reserve(const Shape& shape) {
  shape_ = shape;
  grow(columns_.paths, local_path_storage_per_point * shape.total_points);
  grow(columns_.scratch, shape.total_points + shape.candidates * (shape.stride + 1));
  for (auto* column : {&columns_.x, &columns_.y, &columns_.yaw, &columns_.arc_length}) {
    grow(*column, shape.candidates * shape.stride);
  }
  grow(columns_.step, shape.candidates * (shape.stride + 1));
  grow(columns_.fraction, shape.candidates * (shape.stride + 1));
}

MetricBatch Resampler::resample(std::span<SampledCandidate> candidates, Point2 origin,
                                const CandidatePoints& upcoming) {
  HWY_DYNAMIC_DISPATCH(sample_all)(candidates, origin, upcoming, shape_, columns_);
  const std::size_t size = candidates.size() * shape_.stride;
  return {.candidates = candidates,
          .samples = shape_.samples,
          .stride = shape_.stride,
          .resolution = shape_.resolution,
          .x = std::span(columns_.x).first(size),
          .y = std::span(columns_.y).first(size),
          .yaw = std::span(columns_.yaw).first(size),
          .arc_length = std::span(columns_.arc_length).first(size),
          .step = std::span(columns_.step).first(size + candidates.size()),
          .fraction = std::span(columns_.fraction).first(size + candidates.size()),
          .scratch = columns_.scratch};
}

}  // namespace trajudge::rank
#endif
