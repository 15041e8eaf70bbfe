#pragma once

#include "smooth/columns.hpp"
#include "trajudge/smooth/roughness.hpp"
#include "trajudge/smooth/smoother.hpp"

namespace trajudge::smooth {

bool complies(const Roughness& roughness, const Limits& limits);

/// Solves again, within their limits, those joints whose free optimum in `columns.x` breaks them.
/// Updates their `costs`, and adds the contacts and any warning to `result`.
void hold_limits(const Columns& columns, std::span<const Penalty> penalties, const Options& options,
                 std::span<double> costs, Result& result, FunctionRef<void(double)> done);

}  // namespace trajudge::smooth
