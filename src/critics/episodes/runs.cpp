#include "critics/episodes/runs.hpp"

#include <algorithm>
#include <cmath>

namespace trajudge::critics {
namespace {

/// Bounds memory in an endless oscillation, whose pieces are joined again.
constexpr std::size_t longest_chain = 4096;

double seconds_between(const Flip& from, const Flip& to) {
  return to_seconds(to.stamp - from.stamp);
}

Point2 way_between(const Flip& from, const Flip& to) {
  return to.place.pose.position() - from.place.pose.position();
}

/// Whether a robot that moves this far while it turns this much drives rather than pivots.
bool drives(double metres, double radians, double seconds) {
  return metres > 0.04 * seconds && metres > 0.3 * std::min(radians, 0.5 * seconds);
}

/// Whether the swing that ends at `flips[index]` has three of a like length around it.
bool is_in_rhythm(std::span<const Flip> flips, std::size_t index) {
  constexpr std::size_t reach = 6;
  constexpr double jitter = 0.15;  // s
  const double duration = seconds_between(flips[index - 1], flips[index]);
  const std::size_t end = std::min(flips.size(), index + reach + 1);
  std::size_t alike = 0;
  for (std::size_t i = std::max(index, reach + 1) - reach; i < end; ++i) {
    if (3 * seconds_between(flips[i - 1], flips[i]) + jitter >= duration) ++alike;
  }
  return alike >= std::min<std::size_t>(4, flips.size() - 1);
}

/// Whether slow legs back and forth turn the robot round or work it sideways into a gap.
bool is_manoeuvre(const Run& run) {
  if (run.axis != Axis::x || run.period() < 1.5) return false;
  const double yaw = run.first.place.pose.yaw;
  const double turned = std::abs(run.last.place.pose.yaw - yaw);
  const double aside = cross({std::cos(yaw), std::sin(yaw)}, way_between(run.first, run.last));
  if (turned > 0.15 * run.swings) return turned < 4;
  return std::abs(aside) > 0.08 * run.travel && std::abs(aside) < 4 &&
         run.travel > 0.1 * run.swings;
}

bool follows_closely(const Run& earlier, const Run& later) {
  const double pause = seconds_between(earlier.last, later.first);
  return pause <= std::max(2.0, 2 * std::min(earlier.period(), later.period()));
}

void join(Run& earlier, const Run& later) {
  earlier.flips += later.flips - (earlier.last.stamp == later.first.stamp ? 1 : 0);
  earlier.last = later.last;
  earlier.swings += later.swings;
  earlier.time += later.time;
  earlier.travel += later.travel;
  earlier.net_travel += later.net_travel;
  earlier.peak += later.peak;
  earlier.moved += later.moved;
}

}  // namespace

bool Run::under_way() const {
  if (axis == Axis::theta) return drives(moved, travel, time);
  const double ahead = std::abs(last.place.net.vx - first.place.net.vx);
  return axis == Axis::y && ahead > 0.05 * seconds_between(first, last);
}

void RunFinder::add(const Flip& flip) {
  if (!chain_.empty() && is_deliberate(chain_.back(), flip)) cut_chain();
  chain_.push_back(flip);
  if (chain_.size() < longest_chain) return;
  cut_chain();
  chain_.push_back(flip);
}

const std::vector<Run>& RunFinder::finish() {
  cut_chain();
  return runs_;
}

bool RunFinder::is_deliberate(const Flip& from, const Flip& to) const {
  const double duration = seconds_between(from, to);
  const double ahead = to.place.net.vx - from.place.net.vx;
  if (2 * duration > options_.max_period) return true;
  if (axis_ != Axis::theta && std::abs(to.travel) > options_.max_travel) return true;
  if (axis_ == Axis::x) return false;

  const bool driving = axis_ == Axis::y
                           ? std::abs(ahead) > 0.05 * duration
                           : drives(norm(way_between(from, to)), std::abs(to.travel), duration);
  return driving && 2 * duration > options_.max_weave_period;
}

bool RunFinder::is_weak(const Flip& from, const Flip& to) const {
  if (to.faint) return true;
  if (axis_ != Axis::theta) return to.peak < options_.min_speed;
  // Following any path takes small corrections.
  const bool driving =
      drives(norm(way_between(from, to)), std::abs(to.travel), seconds_between(from, to));
  return to.peak < (driving ? 1.5 : 1) * options_.min_turn_rate;
}

bool RunFinder::oscillates(const Run& run) const {
  const auto least_flips =
      static_cast<std::size_t>(options_.min_flips) + (run.period() > 3 ? 1 : 0);
  if (run.flips < least_flips) return false;
  // A jolt makes a robot ring for a moment.
  if (signal_ != Signal::command && run.time < 2 && run.flips < least_flips + 2) return false;
  // Swings must mostly undo each other, unless they are commands too quick to be meant.
  if (signal_ == Signal::command && run.period() < 0.5) return true;
  return std::abs(run.net_travel) <= 0.6 * run.travel && !is_manoeuvre(run);
}

/// Cuts at swings that are out of rhythm and at weak ones. A single weak swing may be the short
/// side of a lopsided oscillation, so it stays.
void RunFinder::cut_chain() {
  const std::size_t size = chain_.size();
  const auto weak = [&](std::size_t i) { return is_weak(chain_[i - 1], chain_[i]); };
  const auto strong = [&](std::size_t i) {
    return i > 0 && i < size && !weak(i) && is_in_rhythm(chain_, i);
  };
  const auto belongs = [&](std::size_t i) {
    if (!weak(i)) return is_in_rhythm(chain_, i);
    if (signal_ != Signal::command) return strong(i - 1) && strong(i + 1);
    return (strong(i - 1) || strong(i + 1)) && is_in_rhythm(chain_, i);
  };
  std::size_t begin = 0;
  for (std::size_t i = 1; i <= size; ++i) {
    if (i < size && belongs(i)) continue;
    add_run(std::span(chain_).subspan(begin, i - begin));
    begin = i;
  }
  chain_.clear();
}

void RunFinder::add_run(std::span<const Flip> flips) {
  if (flips.size() < 3) return;
  Run run{signal_, axis_, flips.front(), flips.back(), flips.size()};
  run.swings = static_cast<double>(flips.size() - 1);
  run.time = seconds_between(run.first, run.last);
  std::size_t strong = 0;
  for (std::size_t i = 1; i < flips.size(); ++i) {
    run.travel += std::abs(flips[i].travel);
    run.net_travel += flips[i].travel;
    run.peak += flips[i].peak;
    run.moved += norm(way_between(flips[i - 1], flips[i]));
    if (!is_weak(flips[i - 1], flips[i])) ++strong;
  }
  run.oscillates = strong >= std::min<std::size_t>(3, flips.size() - 1) && oscillates(run);

  if (!runs_.empty() && follows_closely(runs_.back(), run)) {
    Run& earlier = runs_.back();
    const bool same_rhythm =
        std::max(earlier.period(), run.period()) < 2 * std::min(earlier.period(), run.period());
    if ((earlier.oscillates && run.oscillates) ||
        ((earlier.oscillates || run.oscillates) && same_rhythm)) {
      join(earlier, run);
      earlier.oscillates = true;
      return;
    }
  }
  runs_.push_back(run);
}

}  // namespace trajudge::critics
