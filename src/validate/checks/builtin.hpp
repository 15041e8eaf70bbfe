#pragma once

#include <memory>

#include "trajudge/validate/check.hpp"

namespace trajudge::validate {

std::unique_ptr<Check> make_collision(const CheckSetup& setup);
std::unique_ptr<Check> make_time_to_collision(const CheckSetup& setup);
std::unique_ptr<Check> make_off_road(const CheckSetup& setup);
std::unique_ptr<Check> make_feasibility(const CheckSetup& setup);
std::unique_ptr<Check> make_comfort(const CheckSetup& setup);

}  // namespace trajudge::validate
