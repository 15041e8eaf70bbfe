#pragma once

#include <numbers>

namespace trajudge::evaluate {

inline constexpr double degrees_per_radian = 180 / std::numbers::pi;

}  // namespace trajudge::evaluate
