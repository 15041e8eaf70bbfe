#include "trajudge/evaluate/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <vector>

#include "trajudge/base/error.hpp"

namespace trajudge::evaluate {
namespace {

/// The mean of the values that sorting would put at `low` and `high`, which differ by at most one.
double middle_of(std::vector<double> values, std::size_t low, std::size_t high) {
  const auto upper = values.begin() + static_cast<std::ptrdiff_t>(high);
  std::ranges::nth_element(values, upper);
  return low == high ? *upper : (*std::max_element(values.begin(), upper) + *upper) / 2;
}

/// Selection mispredicts a branch for every other value. So a sample first brackets the median,
/// and a pass without branches keeps only the few values within the bracket.
double median_of(std::span<const double> values) {
  const std::size_t low = (values.size() - 1) / 2;
  const std::size_t high = values.size() / 2;
  constexpr std::size_t samples = 1024;
  constexpr std::size_t margin = 64;  // Four standard deviations of the median's rank.
  if (values.size() > 8 * samples) {
    std::vector<double> sample(samples);
    for (std::size_t i = 0; i < samples; ++i) sample[i] = values[i * values.size() / samples];
    std::ranges::sort(sample);
    const double least = sample[samples / 2 - margin];
    const double most = sample[samples / 2 + margin];
    std::vector<double> within(values.size() / 5);
    std::size_t below = 0;
    std::size_t count = 0;
    for (const double value : values) {
      within[std::min(count, within.size() - 1)] = value;
      below += static_cast<std::size_t>(value < least);
      count += static_cast<std::size_t>(value >= least) & static_cast<std::size_t>(value <= most);
    }
    if (below <= low && high < below + count && count < within.size()) {
      within.resize(count);
      return middle_of(std::move(within), low - below, high - below);
    }
  }
  return middle_of({values.begin(), values.end()}, low, high);
}

}  // namespace

Statistics statistics_of(std::span<const double> values) {
  if (values.empty()) throw Error("there are no values to take statistics of");
  const auto count = static_cast<double>(values.size());
  // The standard reductions may regroup their terms, so no addition waits for the one before.
  const auto sum_of = [&](const auto& term) {
    return std::transform_reduce(values.begin(), values.end(), 0.0, std::plus(), term);
  };
  const auto extreme = [&](const auto& choose) {
    return std::reduce(values.begin(), values.end(), values[0], choose);
  };
  Statistics stats{.median = median_of(values)};
  stats.min = extreme([](double a, double b) { return std::min(a, b); });
  stats.max = extreme([](double a, double b) { return std::max(a, b); });
  stats.mean = sum_of([](double value) { return value; }) / count;
  stats.sse = sum_of([](double value) { return value * value; });
  stats.rmse = std::sqrt(stats.sse / count);
  const auto from_mean = [&](double value) { return (value - stats.mean) * (value - stats.mean); };
  stats.std = std::sqrt(sum_of(from_mean) / count);
  return stats;
}

}  // namespace trajudge::evaluate
