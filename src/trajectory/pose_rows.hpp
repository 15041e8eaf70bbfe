#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "trajudge/trajectory/poses.hpp"

namespace trajudge {

/// What a PoseCollector would make of these rows, without stamps, but much sooner. Each row has an
/// optional time, a position and an optional quaternion, so `width` is 3, 4, 7 or 8. Gives nothing
/// for another width, or unless the rows are so plainly sound that there is nothing to say of them.
/// `poses` is empty, and brings the name and any reserved memory.
std::optional<PoseSeries> series_of_sound_rows(std::span<const double> rows, std::size_t width,
                                               PoseSeries poses);

}  // namespace trajudge
