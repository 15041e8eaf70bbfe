#include "evaluate/error_kernel.hpp"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "evaluate/error_kernel.cpp"
#include <hwy/foreach_target.h>

// This must follow foreach_target.h.
#include "geometry/lane_angles-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace trajudge::HWY_NAMESPACE {
namespace {

using evaluate::ErrorChunk;
using evaluate::IndexPair;
using Indices = std::array<std::size_t, Lanes::count>;

BasicPose<Lanes> poses_at(const PoseSeries& poses, const Indices& indices) {
  bool in_a_row = true;
  for (std::size_t lane = 1; lane < Lanes::count; ++lane)
    in_a_row &= indices[lane] == indices[0] + lane;
  const auto take = [&](const std::vector<double>& column) HWY_ATTR {
    if (in_a_row) return Lanes::load(&column[indices[0]]);
    return Lanes::gather([&](std::size_t lane) { return column[indices[lane]]; });
  };
  return {{take(poses.x), take(poses.y), take(poses.z)},
          {take(poses.qx), take(poses.qy), take(poses.qz), take(poses.qw)}};
}

HWY_FLATTEN void measure_chunk(const evaluate::MatchedPoses& poses,
                               std::span<const IndexPair> pairs, std::size_t first,
                               std::size_t count, bool logarithm, ErrorChunk& chunk) {
  // Two short loops run faster than one long one, which would wait on its own results.
  std::array<BasicPose<Lanes>, ErrorChunk::capacity / Lanes::count> errors;
  for (std::size_t k = 0; k < count; k += Lanes::count) {
    Indices from{};
    Indices to{};
    for (std::size_t lane = 0; lane < Lanes::count; ++lane) {
      const std::size_t value = first + std::min(k + lane, count - 1);
      from[lane] = pairs.empty() ? value : pairs[value].from;
      to[lane] = pairs.empty() ? value : pairs[value].to;
    }
    BasicPose<Lanes> reference = poses_at(poses.reference, to);
    BasicPose<Lanes> estimate = poses_at(poses.estimate, to);
    if (!pairs.empty()) {
      reference = between(poses_at(poses.reference, from), reference);
      estimate = between(poses_at(poses.estimate, from), estimate);
    }
    BasicPose<Lanes>& error = errors[k / Lanes::count];
    error = between(reference, estimate);
    if (pairs.empty() && !logarithm)
      error.translation = estimate.translation - reference.translation;
  }
  for (std::size_t k = 0; k < count; k += Lanes::count) {
    const BasicPose<Lanes>& error = errors[k / Lanes::count];
    const BasicTwist<Lanes> twist =
        logarithm ? se3_log(error) : BasicTwist<Lanes>{error.translation, so3_log(error.rotation)};
    const std::array<Lanes, 6> axes = twist.to_array();
    for (std::size_t axis = 0; axis < axes.size(); ++axis) axes[axis].store(&chunk.axes[axis][k]);
    norm(twist.translation).store(&chunk.distance[k]);
    norm(twist.rotation).store(&chunk.angle[k]);
    norm(error.rotation.vector()).store(&chunk.half_sine[k]);
  }
}

}  // namespace
}  // namespace trajudge::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace trajudge {

HWY_EXPORT(measure_chunk);

void evaluate::measure_errors(const MatchedPoses& poses, std::span<const IndexPair> pairs,
                              std::size_t first, std::size_t count, bool logarithm,
                              ErrorChunk& chunk) {
  HWY_DYNAMIC_DISPATCH(measure_chunk)(poses, pairs, first, count, logarithm, chunk);
}

}  // namespace trajudge
#endif
