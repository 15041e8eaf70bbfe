#include <bit>

#include "critics/dwb/heading_mask.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "critics/dwb/heading_mask_lookup.cpp"
#include <hwy/foreach_target.h>
// This must follow foreach_target.h.
#include "geometry/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace trajudge::HWY_NAMESPACE {
namespace {

using critics::CandidateSet;
using critics::TrajectoryBatch;

/// One candidate a lane; vectors without a wanted one are left out. `masks` begins at cell −1.
void look_up_masks(const std::uint64_t* masks, const TrajectoryBatch& batch,
                   const critics::PoseCells& cells, CandidateSet wanted, std::size_t first_pose,
                   CandidateSet* near) {
  static_assert(std::endian::native == std::endian::little);
  constexpr Vector256<std::int32_t> d;
  constexpr std::size_t lanes = lanes_of<Vector256<std::int32_t>>;
  const auto* halves = reinterpret_cast<const std::int32_t*>(masks + 1);
  const auto lane_bits = hn::Set(d, 1) << hn::Iota(d, 0);
  for (std::size_t k = first_pose; k < batch.poses; ++k) {
    const unsigned heading = critics::HeadingMask::heading_of(batch.yaw[k]);
    const auto bit = hn::Set(d, static_cast<std::int32_t>(1U << (heading % 32)));
    std::uint32_t found = 0;
    for (std::size_t i = 0; i < TrajectoryBatch::capacity; i += lanes) {
      const auto some = static_cast<std::int32_t>(wanted.bits >> i & ((1U << lanes) - 1));
      if (some == 0) continue;
      // The cells of other candidates may not have been located.
      const auto cell = hn::IfThenElse(hn::TestBit(hn::Set(d, some), lane_bits),
                                       hn::LoadU(d, cells.row(k) + i), hn::Set(d, -1));
      const auto half = hn::GatherIndex(d, halves + heading / 32, cell + cell);
      found |= std::uint32_t{mask_bits(d, hn::TestBit(half, bit))} << i;
    }
    near[k] = {found & wanted.bits};
  }
}

}  // namespace
}  // namespace trajudge::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace trajudge {

HWY_EXPORT(look_up_masks);

void critics::HeadingMask::look_up(const TrajectoryBatch& batch, const PoseCells& cells,
                                   CandidateSet candidates, std::size_t first_pose,
                                   std::span<CandidateSet> near) const {
  HWY_DYNAMIC_DISPATCH(look_up_masks)(masks_.data(), batch, cells, candidates, first_pose,
                                      near.data());
}

}  // namespace trajudge
#endif
