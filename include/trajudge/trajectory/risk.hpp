#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace trajudge {

/// Autoware's levels, with the values of its RiskLevel message.
enum class RiskLevel : std::uint8_t { safe, low_caution, high_caution, danger, fatal };

inline constexpr std::array<std::string_view, 5> risk_level_names{
    "safe", "low_caution", "high_caution", "danger", "fatal"};

inline std::string_view to_string(RiskLevel risk) {
  return risk_level_names[static_cast<std::size_t>(risk)];
}

/// The level of that name, in any letter case.
std::optional<RiskLevel> parse_risk_level(std::string_view name);

}  // namespace trajudge
