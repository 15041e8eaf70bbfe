#include "critics/episodes/flips.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <span>
#include <utility>

#include "critics/episodes/noise.hpp"

namespace trajudge::critics {
namespace {

/// In deviations of the noise: of a velocity, and of the step between two poses.
constexpr double velocity_margin = 3.5;
constexpr double step_margin = 5;

/// A robot that moves less than this, in m or rad, has not turned back.
double least_travel(Axis axis) { return axis == Axis::theta ? 0.008 : 0.0015; }

/// What varies by more than this is no sensor's noise. In m/s and rad/s, or m and rad for poses.
double most_noise(Signal signal, Axis axis) {
  if (signal == Signal::pose) return 0.07;
  return axis == Axis::theta ? 0.15 : 0.06;
}

}  // namespace

FlipFinder::FlipFinder(Signal signal, const EpisodeOptions& options) : signal_(signal) {
  for (const Axis axis : axes) {
    tracks_[static_cast<std::size_t>(axis)].least_speed =
        0.625 * (axis == Axis::theta ? options.min_turn_rate : options.min_speed);
  }
}

void FlipFinder::add(Stamp stamp, const Twist& value, const Place& place, Sink sink) {
  intervals_[size_] = blocks_ + size_ == 0 ? 0 : to_seconds(stamp - last_stamp_);
  stamps_[size_] = last_stamp_ = stamp;
  places_[size_] = place;
  for (const Axis axis : axes) tracks_[static_cast<std::size_t>(axis)].values[size_] = value[axis];
  if (++size_ == block_size) flush(sink);
}

void FlipFinder::flush(Sink sink) {
  if (size_ == 0) return;
  for (const Axis axis : axes) {
    Track& track = tracks_[static_cast<std::size_t>(axis)];
    if (size_ >= block_size / 2 || blocks_ == 0) judge_noise(axis, track);
    if (signal_ == Signal::pose) {
      follow_steps(axis, track, sink);
    } else {
      follow_velocity(axis, track, sink);
    }
  }
  was_silent_ = std::ranges::all_of(
      tracks_, [](const Track& track) { return track.values == decltype(track.values){}; });
  ++blocks_;
  size_ = 0;
}

double FlipFinder::resolution(Axis axis) const {
  const double sum = tracks_[static_cast<std::size_t>(axis)].threshold_sum;
  return blocks_ == 0 ? 0 : sum / static_cast<double>(blocks_);
}

void FlipFinder::judge_noise(Axis axis, Track& track) const {
  const std::span values = std::span(track.values).first(size_);
  const double negligible = signal_ == Signal::pose ? least_travel(axis) / step_margin
                                                    : track.least_speed / velocity_margin;
  const bool repeats = signal_ == Signal::command && repeats_itself(values);
  const bool clean = std::exchange(track.repeats, repeats) || repeats;
  const double seen = clean ? 0 : std::min(noise_of(values, negligible), most_noise(signal_, axis));
  const double earlier = std::exchange(track.seen_noise, seen);
  // Noise goes on, so commands that suddenly grow rough mean it. One block can look calm by chance.
  const bool sudden = signal_ == Signal::command && !was_silent_ && earlier < seen / 4;
  track.noise = sudden ? earlier : std::max(seen, clean ? 0 : 0.7 * earlier);
}

/// A flip is the first velocity beyond the dead band on the other side.
void FlipFinder::follow_velocity(Axis axis, Track& track, Sink sink) const {
  const double band = std::max(track.least_speed, velocity_margin * track.noise);
  Flip& swing = track.swing;
  for (std::size_t i = 0; i < size_; ++i) {
    swing.travel += track.held * std::min(intervals_[i], longest_hold);
    const double value = track.held = track.values[i];
    if (std::abs(value) <= band) continue;
    const int direction = value > 0 ? 1 : -1;
    if (direction != track.direction) {
      // The sum of noise wanders by its deviation times the root of the number of samples.
      const double duration = to_seconds(stamps_[i] - track.swing_start);
      const double wander = track.noise * std::sqrt(duration * std::min(intervals_[i], duration));
      const double least = signal_ == Signal::twist ? least_travel(axis) : 0;
      swing.faint = std::abs(swing.travel) < std::max(least, velocity_margin * wander);
      if (signal_ == Signal::twist && duration > 0) {  // whose noise adds to the peak
        swing.peak =
            std::clamp(std::abs(swing.travel) / duration, swing.peak - 2 * track.noise, swing.peak);
      }
      swing.stamp = track.swing_start = stamps_[i];
      swing.place = places_[i];
      if (track.direction != 0) sink(axis, swing);
      swing = {};
      track.direction = direction;
    }
    swing.peak = std::max(swing.peak, std::abs(value));
  }
}

/// A flip is the farthest point of a swing, once the robot has come back from it far enough.
void FlipFinder::follow_steps(Axis axis, Track& track, Sink sink) const {
  const double threshold = std::max(least_travel(axis), step_margin * track.noise);
  track.threshold_sum += threshold;
  Flip& swing = track.swing;
  for (std::size_t i = 0; i < size_; ++i) {
    track.back += track.values[i];
    if (intervals_[i] > 0) {
      track.back_peak = std::max(track.back_peak, std::abs(track.values[i]) / intervals_[i]);
    }
    if (track.direction == 0 || track.direction * track.back < 0) {
      if (std::abs(track.back) <= threshold) continue;
      const double duration = std::max(to_seconds(swing.stamp - track.swing_start), 1e-9);
      const double travel = std::abs(swing.travel);
      // Localisation moves the pose in one step, between times of rest.
      const bool jump = duration > 4 * intervals_[i] && swing.peak * intervals_[i] > 0.7 * travel;
      swing.faint = jump || travel < 1.5 * step_margin * track.noise;
      // Noise inflates the speed between two poses, so a sine's peak bounds it.
      swing.peak = std::min(swing.peak, std::numbers::pi / 2 * travel / duration);
      if (track.direction != 0) sink(axis, swing);
      track.swing_start = swing.stamp;
      track.direction = track.back > 0 ? 1 : -1;
      swing = {};
    }
    swing = {stamps_[i], places_[i], swing.travel + track.back,
             std::max(swing.peak, track.back_peak)};
    track.back = track.back_peak = 0;
  }
}

}  // namespace trajudge::critics
