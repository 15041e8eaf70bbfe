#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <vector>

#include "trajudge/trajectory/stamp.hpp"

namespace trajudge {

/// How regularly the records of a stream come. Its memory does not grow with their number.
class Cadence {
 public:
  /// An interval is a gap if it is this many usual periods long, and at least `least_gap` seconds.
  static constexpr double gap_periods = 5;
  static constexpr double least_gap = 0.1;
  static constexpr std::size_t max_gaps = 20;

  struct Interval {
    Stamp start{};
    double length = 0;  ///< s
  };

  void add(Stamp stamp);

  std::size_t count() const { return count_; }
  Stamp first() const { return first_; }
  Stamp last() const { return last_; }

  /// In s: the sum of the steps forward.
  double duration() const { return duration_; }

  /// In Hz, over the duration.
  std::optional<double> mean_rate() const;

  /// In s: the median of the steps forward, to within a tenth.
  std::optional<double> period() const;

  /// Whether most records keep to that period, as those of a timer do and those of events do not.
  bool steady() const;

  std::optional<double> longest_interval() const;

  /// The longest first, and at most `max_gaps`.
  std::vector<Interval> gaps() const;

  std::size_t steps_back() const { return steps_back_; }
  const Interval& longest_step_back() const { return longest_step_back_; }

 private:
  struct Bin {
    std::size_t count = 0;
    double sum = 0;
  };

  std::size_t count_ = 0;
  std::size_t steps_forward_ = 0;
  std::size_t steps_back_ = 0;
  Stamp first_{};
  Stamp last_{};
  double duration_ = 0;
  std::map<int, Bin> bins_;  ///< Of the steps forward, eight to each doubling.
  std::vector<Interval> longest_;
  Interval longest_step_back_;
};

}  // namespace trajudge
