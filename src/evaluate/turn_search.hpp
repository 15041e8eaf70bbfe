#pragma once

#include <vector>

#include "trajudge/evaluate/pairs.hpp"

namespace trajudge::evaluate {

/// Every pair i < j whose orientations are from `least` to `most` radians apart, by i and then j.
/// Throws Error if there are more than max_pairs.
std::vector<IndexPair> pairs_turned_by(const PoseSeries& poses, double least, double most);

}  // namespace trajudge::evaluate
