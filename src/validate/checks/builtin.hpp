#pragma once

#include <memory>

#include "trajudge/validate/check.hpp"

namespace trajudge::validate {

std::unique_ptr<Check> make_collision(const CheckSetup& setup);
std::unique_ptr<Check> make_time_to_collision(const CheckSetup& setup);
std::unique_ptr<Check> make_feasibility(const CheckSetup& setup);
std::unique_ptr<Check> make_comfort(const CheckSetup& setup);

/// The checks of one factory, and of its copies, share the edge of the road that was traced last.
CheckRegistry::Factory off_road_factory();

}  // namespace trajudge::validate
