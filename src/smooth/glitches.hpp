#pragma once

#include "smooth/columns.hpp"
#include "trajudge/smooth/smoother.hpp"

namespace trajudge::smooth {

/// The samples of `y` that lie far further from the smoothed `x` than those around them, by frame.
/// `cutoff_hz` tells how far around to look. Each has its column as its joint.
std::vector<Glitch> find_suspects(const Timeline& time, std::span<const double> y,
                                  std::span<const double> x, std::optional<double> cutoff_hz);

/// Refits `columns.x`, which holds the optimum, with less and less weight on suspect samples, and
/// returns those that end up far off.
std::vector<Glitch> reweight(const Columns& columns, std::span<const Penalty> penalties,
                             std::optional<double> cutoff_hz);

/// Glitches in the columns of the base as one for each frame, with its largest size.
std::vector<Glitch> as_base_glitches(std::span<const Glitch> glitches);

}  // namespace trajudge::smooth
