#include "trajudge/trajectory/risk.hpp"

#include <algorithm>

#include "trajudge/base/text.hpp"

namespace trajudge {

std::optional<RiskLevel> parse_risk_level(std::string_view name) {
  const auto* found = std::ranges::find(risk_level_names, lower_case(name));
  if (found == risk_level_names.end()) return std::nullopt;
  return static_cast<RiskLevel>(found - risk_level_names.begin());
}

}  // namespace trajudge
