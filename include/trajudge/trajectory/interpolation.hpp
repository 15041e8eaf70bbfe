#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

namespace trajudge {

/// A place in a series: `fraction` of the way from row `step` to the next.
struct Between {
  std::size_t step = 0;
  double fraction = 0;

  double of(std::span<const double> column) const {
    return column[step] + fraction * (column[step + 1] - column[step]);
  }
};

/// Where `time` falls among two or more rising `times`. Beyond either end, it is at that end.
/// A right `guess` of the step saves the search.
inline Between locate(std::span<const double> times, double time, std::size_t guess = 0) {
  std::size_t step = guess;
  if (step + 1 >= times.size() || time < times[step] || time >= times[step + 1]) {
    step = 0;
    // Halving without a branch: which way it goes cannot be predicted.
    for (std::size_t count = times.size() - 1; count > 1; count -= count / 2) {
      step += times[step + count / 2] <= time ? count / 2 : 0;
    }
  }
  return {step, std::clamp((time - times[step]) / (times[step + 1] - times[step]), 0.0, 1.0)};
}

}  // namespace trajudge
