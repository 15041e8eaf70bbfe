#pragma once

#include <cstddef>
#include <functional>

namespace trajudge::testing {

/// How often any thread calls operator new while `work` runs.
std::size_t count_allocations(const std::function<void()>& work);

}  // namespace trajudge::testing
