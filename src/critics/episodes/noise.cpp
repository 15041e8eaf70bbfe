#include "critics/episodes/noise.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>

namespace trajudge::critics {

// Noise differs from itself equally at every shift. A smooth signal hardly does at a shift of one,
// nor a quick oscillation at a shift of its period. Averaging roots keeps jumps from counting much.
double noise_of(std::span<const double> values, double negligible) {
  constexpr std::size_t longest_shift = 8;
  constexpr double mean_root_of_unit_noise = 0.978;  // E √|a − b| for standard normal a and b
  if (values.size() < 4) return 0;
  double least = std::numeric_limits<double>::infinity();
  const std::size_t shifts = std::min(longest_shift, values.size() / 2);
  for (std::size_t shift = 1; shift <= shifts && least > negligible; ++shift) {
    double sum = 0;
    double count = 0;
    for (std::size_t i = shift; i < values.size(); ++i) {
      // Encoders read exactly zero at rest, which says nothing of their noise in motion.
      if (values[i] == 0 && values[i - shift] == 0) continue;
      sum += std::sqrt(std::abs(values[i] - values[i - shift]));
      ++count;
    }
    const double root = sum / (mean_root_of_unit_noise * std::max(count, 8.0));
    least = std::min(least, root * root);
  }
  return least;
}

bool repeats_itself(std::span<const double> values) {
  std::size_t moving = 0;
  std::size_t repeated = 0;
  for (std::size_t i = 1; i < values.size(); ++i) {
    if (values[i] == 0) continue;
    ++moving;
    if (values[i] == values[i - 1]) ++repeated;
  }
  return 4 * repeated >= moving;
}

}  // namespace trajudge::critics
