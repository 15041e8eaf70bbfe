#include "smooth/gaps.hpp"

#include <cmath>
#include <numbers>
#include <optional>
#include <vector>

namespace trajudge::smooth {

void bridge_gaps(std::span<const double> t, std::span<double> values, std::size_t column) {
  const std::size_t width = values.size() / t.size();
  const auto at = [&](std::size_t k) -> double& { return values[k * width + column]; };
  std::optional<std::size_t> before;
  for (std::size_t after = 0; after < t.size(); ++after) {
    if (std::isnan(at(after))) continue;
    for (std::size_t k = before ? *before + 1 : 0; k < after; ++k) {
      at(k) = before
                  ? std::lerp(at(*before), at(after), (t[k] - t[*before]) / (t[after] - t[*before]))
                  : at(after);
    }
    before = after;
  }
  for (std::size_t k = before.value_or(t.size()) + 1; k < t.size(); ++k) at(k) = at(*before);
}

double unwrapped(double angle, double before) {
  constexpr double turn = 2 * std::numbers::pi;
  return angle - turn * std::ceil((angle - before) / turn - 0.5);
}

void unwrap(std::span<double> values, std::size_t width, std::span<const std::size_t> columns) {
  std::vector<double> before(width, std::nan(""));
  for (std::size_t row = 0; row < values.size(); row += width) {
    for (const std::size_t column : columns) {
      double& value = values[row + column];
      if (!std::isfinite(value)) continue;
      if (std::abs(value - before[column]) > 3) value = unwrapped(value, before[column]);
      before[column] = value;
    }
  }
}

}  // namespace trajudge::smooth
