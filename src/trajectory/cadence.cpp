#include "trajudge/trajectory/cadence.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

namespace trajudge {

void Cadence::add(Stamp stamp) {
  const Stamp before = std::exchange(last_, stamp);
  if (count_++ == 0) {
    first_ = stamp;
    return;
  }
  const double step = to_seconds(stamp - before);
  if (step < 0) {
    ++steps_back_;
    if (-step > longest_step_back_.length) longest_step_back_ = {before, -step};
  }
  if (step <= 0) return;
  ++steps_forward_;
  duration_ += step;
  Bin& bin = bins_[static_cast<int>(std::floor(8 * std::log2(step)))];
  ++bin.count;
  bin.sum += step;
  if (longest_.size() == max_gaps) {
    if (step <= longest_.back().length) return;
    longest_.pop_back();
  }
  longest_.insert(std::ranges::upper_bound(longest_, step, std::greater(), &Interval::length),
                  {before, step});
}

std::optional<double> Cadence::mean_rate() const {
  if (steps_forward_ == 0) return std::nullopt;
  return static_cast<double>(count_ - 1 - steps_back_) / duration_;
}

std::optional<double> Cadence::period() const {
  std::size_t passed = 0;
  for (const auto& [key, bin] : bins_) {
    passed += bin.count;
    if (2 * passed >= steps_forward_) return bin.sum / static_cast<double>(bin.count);
  }
  return std::nullopt;
}

bool Cadence::steady() const {
  constexpr std::size_t least_steps = 10;
  if (steps_forward_ < least_steps) return false;
  const double usual = *period();
  std::size_t regular = 0;
  for (const auto& [key, bin] : bins_) {
    const double periods = bin.sum / static_cast<double>(bin.count) / usual;
    if (periods > 0.45 && periods < 2.2) regular += bin.count;
  }
  return 10 * regular >= 8 * steps_forward_;
}

std::optional<double> Cadence::longest_interval() const {
  return longest_.empty() ? std::nullopt : std::optional(longest_.front().length);
}

std::vector<Cadence::Interval> Cadence::gaps() const {
  const double least = std::max(least_gap, gap_periods * period().value_or(0));
  std::vector<Interval> gaps = longest_;
  std::erase_if(gaps, [&](const Interval& interval) { return interval.length < least; });
  return gaps;
}

}  // namespace trajudge
