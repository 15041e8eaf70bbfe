#include "critics/episodes/noise.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <numbers>

namespace trajudge::critics {

namespace {

/// The deviation of normal noise that would give these residuals. Averaging roots keeps jumps from
/// counting much. Encoders read exactly zero at rest, which says nothing of their noise in motion.
template <class Residual>
double deviation_of(std::span<const double> values, std::size_t reach, const Residual& residual) {
  constexpr double mean_root_of_unit_noise = 0.822;  // E √|z|
  double sum = 0;
  double count = 0;
  for (std::size_t i = reach; i < values.size(); ++i) {
    sum += std::sqrt(std::abs(residual(i)));
    count += values[i] != 0 || values[i - reach] != 0 ? 1 : 0;
  }
  const double root = sum / (mean_root_of_unit_noise * std::max(count, 8.0));
  return root * root;
}

double deviation_at_shift(std::span<const double> values, std::size_t shift) {
  const auto difference = [&](std::size_t i) { return values[i] - values[i - shift]; };
  return deviation_of(values, shift, difference) / std::numbers::sqrt2;
}

/// Any sine obeys v[i] + v[i − 2] = c v[i − 1], with one c for each frequency.
double deviation_from_a_sine(std::span<const double> values) {
  double products = 0;
  double squares = std::numeric_limits<double>::min();
  for (std::size_t i = 2; i < values.size(); ++i) {
    products += (values[i] + values[i - 2]) * values[i - 1];
    squares += values[i - 1] * values[i - 1];
  }
  const double c = std::clamp(products / squares, -2.0, 2.0);
  const auto misfit = [&](std::size_t i) { return values[i] + values[i - 2] - c * values[i - 1]; };
  return deviation_of(values, 2, misfit) / std::sqrt(2 + c * c);
}

/// Noise around zero lingers there: a fifth of its values are below a third of their mean size.
/// Values that do not are a signal, however rough, of which noise is a small part.
double most_noise_within(std::span<const double> values) {
  double mean = 0;
  for (const double value : values) mean += std::abs(value) / static_cast<double>(values.size());
  const auto small =
      std::ranges::count_if(values, [&](double value) { return std::abs(value) < mean / 3; });
  const auto negative = std::ranges::count_if(values, [](double value) { return value < 0; });
  const bool two_sided = std::min(negative, std::ssize(values) - negative) >= 8;
  return two_sided && small <= (std::ssize(values) - 40) / 20 && values.size() >= 40
             ? mean / 20
             : std::numeric_limits<double>::infinity();
}

}  // namespace

// Noise differs from itself equally at every shift. A smooth signal hardly does at a shift of one,
// nor a quick oscillation at a shift of its period.
double noise_of(std::span<const double> values, double negligible) {
  constexpr std::size_t longest_shift = 10;
  if (values.size() < 4) return 0;
  const double first = deviation_at_shift(values, 1);
  if (2 * first <= negligible) return first;
  double least = std::min({first, deviation_from_a_sine(values), most_noise_within(values)});
  double most = first;
  double sum = first;
  const std::size_t shifts = std::min(longest_shift, values.size() / 2);
  for (std::size_t shift = 2; shift <= shifts; ++shift) {
    const double deviation = deviation_at_shift(values, shift);
    least = std::min(least, deviation);
    most = std::max(most, deviation);
    sum += deviation;
    // A deep dip, or a rise and a dip, prove an oscillation that is too uneven to cancel.
    if (deviation < (first < 0.75 * most ? 0.5 : 0.3) * most) return std::min(least, most / 10);
    if (2 * least <= negligible) return least;
  }
  // Filtered noise shows its full size only at the longer shifts.
  return most < 2.5 * least ? sum / static_cast<double>(shifts) : least;
}

bool repeats_itself(std::span<const double> values) {
  std::size_t moving = 0;
  std::size_t repeated = 0;
  for (std::size_t i = 1; i < values.size(); ++i) {
    if (values[i] == 0) continue;
    ++moving;
    if (values[i] == values[i - 1]) ++repeated;
  }
  return repeated > 0 && repeated >= std::min<std::size_t>(moving / 4, 10) && moving > 3;
}

}  // namespace trajudge::critics
