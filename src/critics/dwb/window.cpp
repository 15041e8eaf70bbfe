#include "critics/dwb/window.hpp"

namespace trajudge::critics {

CandidateSet MarkedCells::suspects(const TrajectoryBatch& batch, CandidateSet candidates) const {
  // In cells. It covers the rounding by which this differs from GridFrame::cell_at.
  constexpr double slack = 1e-3;
  const std::ptrdiff_t stride = box_.width + 1;
  CandidateSet found;
  for (const std::size_t i : candidates) {
    const double left = (batch.min_x[i] - corner_.x) * cells_per_metre_ - slack;
    const double right = (batch.max_x[i] - corner_.x) * cells_per_metre_ + slack;
    const double bottom = (batch.min_y[i] - corner_.y) * cells_per_metre_ - slack;
    const double top = (batch.max_y[i] - corner_.y) * cells_per_metre_ + slack;
    if (left < 0 || bottom < 0 || right >= box_.width || top >= box_.height) {
      found.add(i);
      continue;
    }
    const std::uint32_t* below = &sums_[static_cast<int>(bottom) * stride];
    const std::uint32_t* above = &sums_[(static_cast<int>(top) + 1) * stride];
    const int first = static_cast<int>(left);
    const int end = static_cast<int>(right) + 1;
    found.bits |= (above[end] - above[first] != below[end] - below[first] ? 1U : 0U) << i;
  }
  return found;
}

}  // namespace trajudge::critics
