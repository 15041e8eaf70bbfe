#pragma once

#include <functional>

namespace trajudge::testing {

/// Runs `check` once with kernels dispatched to each instruction set that this CPU has.
void for_each_instruction_set(const std::function<void()>& check);

}  // namespace trajudge::testing
