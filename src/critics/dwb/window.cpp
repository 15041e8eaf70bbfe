#include "critics/dwb/window.hpp"

#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "critics/dwb/window.cpp"
#include <hwy/foreach_target.h>
// This must follow foreach_target.h.
#include "geometry/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace trajudge::HWY_NAMESPACE {
namespace {

std::uint32_t find_suspects(const critics::TrajectoryBatch& batch, Point2 corner,
                            double cells_per_metre, const CellBox& box, const std::uint32_t* sums) {
  // In cells. It covers the rounding by which this differs from GridFrame::cell_at.
  constexpr double slack = 1e-3;
  const Doubles d;
  const hn::Rebind<std::int32_t, Doubles> whole;
  std::array<std::array<std::int32_t, critics::TrajectoryBatch::capacity>, 4> sides;
  auto& [first, end, below, above] = sides;
  std::uint32_t found = 0;
  for (std::size_t i = 0; i < batch.stride; i += lanes_of<Doubles>) {
    const auto cells = [&](const auto& column, double zero, double margin) HWY_ATTR {
      return hn::MulAdd(hn::LoadU(d, &column[i]) - hn::Set(d, zero), hn::Set(d, cells_per_metre),
                        hn::Set(d, margin));
    };
    const auto left = cells(batch.min_x, corner.x, -slack);
    const auto right = cells(batch.max_x, corner.x, 1 + slack);
    const auto bottom = cells(batch.min_y, corner.y, -slack);
    const auto top = cells(batch.max_y, corner.y, 1 + slack);
    const auto inside =
        hn::And(hn::Min(left, bottom) >= hn::Zero(d),
                hn::And(right < hn::Set(d, box.width + 1), top < hn::Set(d, box.height + 1)));
    found |= std::uint32_t{mask_bits(d, hn::Not(inside))} << i;
    const auto index = [&](auto value) HWY_ATTR {
      return hn::DemoteTo(whole, hn::IfThenElseZero(inside, value));
    };
    hn::StoreU(index(left), whole, &first[i]);
    hn::StoreU(index(right), whole, &end[i]);
    hn::StoreU(index(bottom) * hn::Set(whole, box.width + 1), whole, &below[i]);
    hn::StoreU(index(top) * hn::Set(whole, box.width + 1), whole, &above[i]);
  }
  for (std::size_t i = 0; i < batch.size; ++i) {
    const std::uint32_t* low = sums + below[i];
    const std::uint32_t* high = sums + above[i];
    found |= (high[end[i]] - high[first[i]] != low[end[i]] - low[first[i]] ? 1U : 0U) << i;
  }
  return found;
}

}  // namespace
}  // namespace trajudge::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace trajudge {

HWY_EXPORT(find_suspects);

namespace critics {

double longest_step(const TrajectoryBatch& batch, const SamplingOptions& sampling,
                    const Twist& velocity) {
  // With `limit_vel_cmd_in_traj` the twists do not say how fast the candidates get.
  const Twist base = sampling.limit_vel_cmd_in_traj ? sampling.speed_bound(velocity) : velocity;
  const Point2 least{std::abs(base.vx), std::abs(base.vy)};
  double fastest = 0;
  for (std::size_t i = 0; i < batch.size; ++i) {
    const Point2 bound{std::max(least.x, std::abs(batch.vx[i])),
                       std::max(least.y, std::abs(batch.vy[i]))};
    fastest = std::max(fastest, dot(bound, bound));
  }
  return std::sqrt(fastest) * (1 + 1e-6) * batch.dt;
}

double MarkedCells::room_around(Point2 point) const {
  constexpr double slack = 0.01;  // cells, for rounding
  const Point2 at = cells_per_metre_ * (point - corner_);
  const double to_edge = std::min({at.x, at.y, box_.width - at.x, box_.height - at.y});
  if (!(to_edge > 0)) return 0;
  const auto gap = [](double from, int cell) {
    return std::max(std::abs(cell + 0.5 - from) - 0.5, 0.0);
  };
  double least = to_edge * to_edge;
  for (int y = 0; y < box_.height; ++y) {
    const std::uint32_t* low = &sums_[static_cast<std::size_t>(y) * (box_.width + 1)];
    const std::uint32_t* high = low + box_.width + 1;
    const double across = gap(at.y, y) * gap(at.y, y);
    if (across >= least || high[box_.width] == low[box_.width]) continue;
    for (int x = 0; x < box_.width; ++x) {
      if (high[x + 1] - high[x] != low[x + 1] - low[x])
        least = std::min(least, across + gap(at.x, x) * gap(at.x, x));
    }
  }
  return (std::sqrt(least) - slack) / cells_per_metre_;
}

CandidateSet MarkedCells::suspects(const TrajectoryBatch& batch, CandidateSet candidates) const {
  if (candidates.empty()) return {};
  return candidates & CandidateSet{HWY_DYNAMIC_DISPATCH(find_suspects)(
                          batch, corner_, cells_per_metre_, box_, sums_.data())};
}

}  // namespace critics
}  // namespace trajudge
#endif
