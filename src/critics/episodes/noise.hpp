#pragma once

#include <span>

namespace trajudge::critics {

/// The standard deviation of the part of `values` that is neither smooth nor periodic. The search
/// ends early once that proves `negligible`.
double noise_of(std::span<const double> values, double negligible);

/// Whether values other than zero are often repeated exactly, which noise does not do.
bool repeats_itself(std::span<const double> values);

}  // namespace trajudge::critics
