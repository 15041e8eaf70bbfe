#include "trajudge/validate/check.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "validate/checks/builtin.hpp"

namespace trajudge::validate {

void check_range(const CheckedCandidate& candidate, const Series& series, double low, double high,
                 Rule rule, RiskLevel risk, std::vector<Finding>& findings) {
  // A plan that keeps exactly to a limit must not fail by rounding.
  const double rounding = 1e-4 * std::max(-low, high);
  const auto is_outside = [&](double value) {
    return value < low - rounding || value > high + rounding;
  };
  if (!is_outside(series.least) && !is_outside(series.most)) return;
  const auto first = std::ranges::find_if(series.values, is_outside);
  if (first == series.values.end()) return;
  const bool above = series.most - high >= low - series.least;
  findings.push_back(
      {rule, risk, candidate.path.points.t[static_cast<std::size_t>(first - series.values.begin())],
       above ? series.most : series.least, above ? high : low});
}

double CheckSetup::limit(std::string_view leaf, double fallback) const {
  constexpr double largest = 1e6;
  const std::string key = fmt::format("validator.{}.{}", name, leaf);
  reader.read(key, fallback);
  reader.require(fallback >= 0 && fallback <= largest, key,
                 fmt::format("must be from 0 to {}", largest));
  return fallback;
}

CheckRegistry builtin_checks() {
  CheckRegistry registry;
  registry.add("collision", make_collision);
  registry.add("time_to_collision", make_time_to_collision);
  registry.add("off_road", off_road_factory());
  registry.add("feasibility", make_feasibility);
  registry.add("comfort", make_comfort);
  return registry;
}

}  // namespace trajudge::validate
