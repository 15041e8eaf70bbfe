#pragma once

#include <cstddef>
#include <span>

namespace trajudge::smooth {

/// Bridges each run of NaN in one column of `values` by a straight line, and holds the ends.
void bridge_gaps(std::span<const double> t, std::span<double> values, std::size_t column);

/// Shifts each angle of `columns` by whole turns, so that every step lies within (−π, π].
void unwrap(std::span<double> values, std::size_t width, std::span<const std::size_t> columns);

/// `angle` shifted by whole turns to within (−π, π] of `before`.
double unwrapped(double angle, double before);

}  // namespace trajudge::smooth
