#include "trajudge/evaluate/pairs.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numbers>

#include "evaluate/nearest.hpp"
#include "evaluate/turn_search.hpp"
#include "trajudge/base/error.hpp"

namespace trajudge::evaluate {
namespace {

/// Joins successive poses at which `reached(last mark, i)`, which is asked once for each i.
template <class Reached>
std::vector<IndexPair> consecutive(std::size_t size, const Reached& reached) {
  std::vector<IndexPair> pairs;
  for (std::size_t mark = 0, i = 1; i < size; ++i) {
    if (!reached(mark, i)) continue;
    pairs.push_back(IndexPair::of(mark, i));
    mark = i;
  }
  return pairs;
}

/// Stretches that end where the `step(i)` since their start add up to `delta`.
template <class Step>
std::vector<IndexPair> by_sum(std::size_t size, double delta, const Step& step) {
  double sum = 0;
  return consecutive(size, [&](std::size_t, std::size_t i) {
    sum += step(i);
    if (sum < delta) return false;
    sum = 0;
    return true;
  });
}

/// From each pose, the stretch whose growth in `scale` is nearest to delta, if near enough.
std::vector<IndexPair> nearest_ahead(std::span<const double> scale, const PairOptions& options) {
  std::vector<IndexPair> pairs;
  pairs.reserve(scale.size());
  NearestWalk walk(scale.size());
  for (std::size_t i = 0; i + 1 < scale.size(); ++i) {
    const auto gap = [&](std::size_t j) { return (scale[j] - scale[i]) - options.delta; };
    const std::size_t j = walk.next(i + 1, gap);
    if (std::abs(gap(j)) <= options.delta * options.tolerance) pairs.push_back(IndexPair::of(i, j));
  }
  return pairs;
}

std::vector<IndexPair> by_frames(std::size_t size, const PairOptions& options) {
  if (options.delta != std::floor(options.delta)) {
    throw Error("--delta: frames are whole numbers; for another unit give --delta_unit");
  }
  std::vector<IndexPair> pairs;
  if (options.delta >= static_cast<double>(size)) return pairs;
  const auto delta = static_cast<std::size_t>(options.delta);
  const std::size_t stride = options.all_pairs ? 1 : delta;
  pairs.reserve(size / stride);
  for (std::size_t i = 0; i + delta < size; i += stride)
    pairs.push_back(IndexPair::of(i, i + delta));
  return pairs;
}

std::vector<IndexPair> by_distance(const PoseSeries& poses, const PairOptions& options) {
  if (options.all_pairs) return nearest_ahead(poses.path_lengths(), options);
  const std::vector<double> steps = poses.step_lengths();
  std::vector<IndexPair> pairs =
      by_sum(poses.size(), options.delta, [&](std::size_t i) { return steps[i]; });
  // evo 1.36 leaves out the first stretch, and so do the figures published with it.
  if (!pairs.empty()) pairs.erase(pairs.begin());
  return pairs;
}

std::vector<IndexPair> by_angle(const PoseSeries& poses, const PairOptions& options) {
  const double radians = options.unit == DeltaUnit::degrees ? std::numbers::pi / 180 : 1;
  const double delta = options.delta * radians;
  if (delta > std::numbers::pi) throw Error("--delta: no turn is larger than 180° or π");
  if (options.all_pairs) {
    const double tolerance = options.delta * options.tolerance * radians;
    return pairs_turned_by(poses, delta - tolerance, delta + tolerance);
  }
  return by_sum(poses.size(), delta, [&](std::size_t i) {
    return geodesic_angle(poses.orientation(i - 1), poses.orientation(i));
  });
}

std::vector<IndexPair> by_time(const PoseSeries& poses, const PairOptions& options) {
  if (!poses.timed()) {
    throw Error(fmt::format("{}: has no stamps, which --delta_unit s needs", poses.name));
  }
  if (options.all_pairs) return nearest_ahead(poses.times, options);
  constexpr double rounding = 5e-7;  // s; two steps of a double at today's dates
  return consecutive(poses.size(), [&](std::size_t mark, std::size_t i) {
    return poses.times[i] - poses.times[mark] >= options.delta - rounding;
  });
}

}  // namespace

std::vector<IndexPair> select_pairs(const PoseSeries& poses, const PairOptions& options) {
  if (!(options.delta > 0) || !(options.tolerance >= 0)) {
    throw Error("--delta must be above 0, and --delta_tol 0 or more");
  }
  if (poses.size() < 2) return {};
  if (options.unit == DeltaUnit::frames) return by_frames(poses.size(), options);
  if (options.unit == DeltaUnit::metres) return by_distance(poses, options);
  if (options.unit == DeltaUnit::seconds) return by_time(poses, options);
  return by_angle(poses, options);
}

}  // namespace trajudge::evaluate
