#include "critics/dwb/generator.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace trajudge::critics {
namespace {

/// Nav2's margin at the speed limits.
constexpr double speed_slack = std::numeric_limits<float>::epsilon();

/// The bits of Translation::kind.
constexpr unsigned standing = 1;
constexpr unsigned too_slow = 2;

/// Nav2's samples. They come by repeated addition, whose rounding shows in the step counts.
void sample_axis(const AxisWindow& window, int count, std::vector<double>& samples) {
  constexpr double slack = 1e-5;
  const auto snapped = [](double value) { return std::abs(value) <= 1e-9 ? 0 : value; };
  const double width = window.high - window.low;
  const double step = width < slack ? 1 : width / (count - 1);
  samples.clear();
  double value = window.low;
  while (value <= window.high + slack) {
    const double sample = snapped(value);
    if (!samples.empty() && samples.back() < 0 && sample > 0) samples.push_back(0);
    if (samples.empty() || samples.back() != sample) samples.push_back(sample);
    value += step;
  }
}

}  // namespace

TrajectoryGenerator::TrajectoryGenerator(const SamplingOptions& options)
    : options_(options), rollout_(options) {
  for (const Axis axis : axes) {
    const AxisLimits& limits = options[axis];
    samples_[static_cast<std::size_t>(axis)].reserve(limits.min < limits.max ? limits.samples + 1
                                                                             : 1);
  }
  translations_.reserve(samples_[0].capacity() * samples_[1].capacity());
  turns_.reserve(samples_[2].capacity());
}

/// Returns how many turn rates each kind of translation may have.
std::array<std::uint32_t, 4> TrajectoryGenerator::rank_turns() {
  std::array<std::uint32_t, 4> counts{};
  turns_.clear();
  for (const double wz : samples_[2]) {
    const unsigned excluded =
        (wz == 0 ? standing : 0) |
        (std::abs(wz) + speed_slack < options_.min_speed_theta ? too_slow : 0);
    Turn& turn = turns_.emplace_back(Turn{.wz = wz});
    for (unsigned kind = 0; kind < counts.size(); ++kind) {
      turn.rank[kind] = (kind & excluded) == 0 ? static_cast<int>(counts[kind]++) : -1;
    }
  }
  return counts;
}

std::size_t TrajectoryGenerator::sample(const Pose2& pose, const Twist& velocity,
                                        std::array<AxisWindow, axes.size()>& window) {
  rollout_.start_from(pose, velocity);
  for (std::size_t a = 0; a < axes.size(); ++a) {
    window[a] = sample_window(options_, axes[a], velocity[axes[a]]);
    sample_axis(window[a], options_[axes[a]].samples, samples_[a]);
    window[a].samples = samples_[a].size();
  }
  const std::array turns_of_kind = rank_turns();

  const double least = options_.min_speed_xy;
  const double most = options_.max_speed_xy;
  std::uint32_t count = 0;
  translations_.clear();
  for (const double vx : samples_[0]) {
    for (const double vy : samples_[1]) {
      const double squared = vx * vx + vy * vy;
      if (most >= 0 && squared > most * most + speed_slack) continue;
      const unsigned kind = (squared == 0 ? standing : 0) |
                            (least >= 0 && squared + speed_slack < least * least ? too_slow : 0);
      const auto steps = static_cast<std::uint32_t>(options_.linear_steps(std::hypot(vx, vy)));
      translations_.push_back({{vx, vy}, steps, count, static_cast<std::uint8_t>(kind)});
      count += turns_of_kind[kind];
    }
  }
  std::ranges::sort(translations_, {}, [](const Translation& translation) {
    return std::pair(translation.steps, translation.first_candidate);
  });
  return count;
}

void TrajectoryGenerator::for_each_batch(BatchVisitor visit) {
  std::array<std::uint32_t, TrajectoryBatch::capacity> index{};
  const auto flush = [&] {
    if (rollout_.size() > 0) visit(rollout_.finish(), std::span(index).first(rollout_.size()));
    rollout_.clear();
  };
  rollout_.clear();
  for (const Turn& turn : turns_) {
    const auto least_steps = static_cast<std::uint32_t>(options_.angular_steps(turn.wz));
    std::uint32_t steps = 0;
    for (const Translation& translation : translations_) {
      const int rank = turn.rank[translation.kind];
      if (rank < 0) continue;
      if (steps < std::max(least_steps, translation.steps)) {
        flush();
        steps = std::max(least_steps, translation.steps);
        rollout_.turn(turn.wz, steps);
      }
      index[rollout_.size()] = translation.first_candidate + rank;
      rollout_.add(translation.velocity.x, translation.velocity.y);
      if (rollout_.size() == TrajectoryBatch::capacity) flush();
    }
    flush();
  }
}

}  // namespace trajudge::critics
