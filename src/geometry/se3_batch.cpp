#include "trajudge/geometry/se3_batch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "geometry/se3_batch.cpp"
#include <hwy/foreach_target.h>
// This must follow foreach_target.h.
#include "geometry/lane_angles-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace trajudge::HWY_NAMESPACE {
namespace {

template <class Record>
constexpr std::size_t field_count = sizeof(Record) / sizeof(double);

/// Writes lane i of both vectors side by side, at rows[i] + at.
template <class D>
void store_pairs(D d, VectorPair<D> both, double* const* rows, std::size_t at) {
  if constexpr (lanes_of<D> == 1) {
    hn::StoreU(both.first, d, rows[0] + at);
    hn::StoreU(both.second, d, rows[0] + at + 1);
  } else if constexpr (lanes_of<D> == 2) {
    hn::StoreU(InterleaveLower(d, both.first, both.second), d, rows[0] + at);
    hn::StoreU(InterleaveUpper(d, both.first, both.second), d, rows[1] + at);
  } else {
    const hn::Half<D> half;
    const auto even = InterleaveLower(d, both.first, both.second);
    const auto odd = InterleaveUpper(d, both.first, both.second);
    hn::StoreU(LowerHalf(half, even), half, rows[0] + at);
    hn::StoreU(LowerHalf(half, odd), half, rows[1] + at);
    hn::StoreU(UpperHalf(half, even), half, rows[2] + at);
    hn::StoreU(UpperHalf(half, odd), half, rows[3] + at);
  }
}

/// One record in each lane, from `first` on. Lanes beyond the end repeat the last.
template <template <class> class Record>
Record<Lanes> load_records(std::span<const Record<double>> records, std::size_t first) {
  constexpr std::size_t count = field_count<Record<double>>;
  std::array<std::int32_t, Lanes::count> offsets;
  for (std::size_t lane = 0; lane < Lanes::count; ++lane) {
    offsets[lane] = static_cast<std::int32_t>(std::min(lane, records.size() - 1 - first) * count);
  }
  const auto* values = reinterpret_cast<const double*>(&records[first]);
  Record<Lanes> lanes;
  auto* fields = reinterpret_cast<Lanes*>(&lanes);
  HWY_UNROLL(4)
  for (std::size_t pair = 0; pair < count; pair += 2) {
    const std::size_t at = std::min(pair, count - 2);
    const auto both = load_pairs(Doubles(), values + at, offsets.data());
    fields[at] = both.first;
    fields[at + 1] = both.second;
  }
  return lanes;
}

template <template <class> class Record>
void store_records(const Record<Lanes>& lanes, std::span<Record<double>> records,
                   std::size_t first) {
  constexpr std::size_t count = field_count<Record<double>>;
  const auto* fields = reinterpret_cast<const Lanes*>(&lanes);
  std::array<double*, Lanes::count> rows;
  for (std::size_t lane = 0; lane < Lanes::count; ++lane) {
    rows[lane] = reinterpret_cast<double*>(&records[std::min(first + lane, records.size() - 1)]);
  }
  HWY_UNROLL(12)
  for (std::size_t pair = 0; pair < count; pair += 2) {
    const std::size_t at = std::min(pair, count - 2);
    store_pairs(Doubles(), {fields[at].v, fields[at + 1].v}, rows.data(), at);
  }
}

/// Without `from`, the logarithms of `to` itself.
HWY_FLATTEN void take_logs(std::span<const Pose> from, std::span<const Pose> to,
                           std::span<PoseLog> logs) {
  // The angle takes long to arrive. In a short loop of its own, the CPU overlaps several.
  constexpr std::size_t chunk = 8;
  std::array<BasicPose<Lanes>, chunk> poses{};
  std::array<detail::RotationLog<Lanes>, chunk> turns{};
  for (std::size_t first = 0; first < logs.size(); first += chunk * Lanes::count) {
    const std::size_t count = std::min(chunk, (logs.size() - first - 1) / Lanes::count + 1);
    for (std::size_t i = 0; i < count; ++i) {
      const std::size_t at = first + i * Lanes::count;
      poses[i] = load_records<BasicPose>(to, at);
      if (!from.empty()) poses[i] = between(load_records<BasicPose>(from, at), poses[i]);
    }
    for (std::size_t i = 0; i < count; ++i) turns[i] = detail::rotation_log(poses[i].rotation);
    for (std::size_t i = 0; i < count; ++i) {
      store_records<BasicPoseLog>(detail::pose_log(poses[i].translation, turns[i]), logs,
                                  first + i * Lanes::count);
    }
  }
}

HWY_FLATTEN void perturb(std::span<const Pose> poses, std::span<const Twist> steps, double scale,
                         std::span<Pose> moved) {
  for (std::size_t i = 0; i < moved.size(); i += Lanes::count) {
    const auto step = load_records<BasicTwist>(steps, i);
    const Lanes factor(scale);
    auto pose = load_records<BasicPose>(poses, i) *
                se3_exp(BasicTwist<Lanes>{factor * step.translation, factor * step.rotation});
    pose.rotation = normalized(pose.rotation);
    store_records<BasicPose>(pose, moved, i);
  }
}

}  // namespace
}  // namespace trajudge::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace trajudge {

HWY_EXPORT(take_logs);
HWY_EXPORT(perturb);

void se3_logs(std::span<const Pose> poses, std::span<PoseLog> logs) {
  se3_logs_between({}, poses, logs);
}

void se3_logs_between(std::span<const Pose> from, std::span<const Pose> to,
                      std::span<PoseLog> logs) {
  HWY_DYNAMIC_DISPATCH(take_logs)(from, to, logs);
}

void se3_perturb(std::span<const Pose> poses, std::span<const Twist> steps, double scale,
                 std::span<Pose> moved) {
  HWY_DYNAMIC_DISPATCH(perturb)(poses, steps, scale, moved);
}

}  // namespace trajudge
#endif
