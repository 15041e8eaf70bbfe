#pragma once

#include <span>

namespace trajudge {

/// The angle of each vector (x[i], y[i]) within [−π, π]: atan2, to a few units in the last place.
/// A vector that is zero or not finite has no direction, and gets NaN. The spans are of one length,
/// and `angle` overlaps neither of the others.
void directions(std::span<const double> x, std::span<const double> y, std::span<double> angle);

}  // namespace trajudge
