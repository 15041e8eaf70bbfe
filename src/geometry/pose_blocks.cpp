#include <algorithm>
#include <array>

#include "geometry/local_floats.hpp"
#include "trajudge/geometry/sweep.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "geometry/pose_blocks.cpp"
#include <hwy/foreach_target.h>
// These two must follow foreach_target.h.
#include <hwy/contrib/math/math-inl.h>

#include "geometry/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace trajudge::HWY_NAMESPACE {
namespace {

/// Where nine values of t, x, y, yaw and v each begin.
using Rows = std::array<const double*, 5>;

/// The yaw goes into `cos` for now.
HWY_INLINE void fill_block(const Rows& rows, double start, Point2 origin, PoseBlock& block) {
  constexpr Floats d;
  const auto limit = hn::Set(d, max_local_float);
  for (std::size_t i = 0; i < lanes_per_block; i += lanes_of<Floats>) {
    const auto store = [&](BlockColumn& column, const auto& part) HWY_ATTR {
      hn::Store(hn::Clamp(narrow(d, part), hn::Neg(limit), limit), d, &column[i]);
    };
    const auto offsets = [&](const double* row, double from) {
      return [=](auto wide, std::size_t k)
                 HWY_ATTR { return hn::LoadU(wide, row + i + k) - hn::Set(wide, from); };
    };
    const auto steps = [&](const double* row) {
      return [=](auto wide, std::size_t k) HWY_ATTR { return load_steps(wide, row + i + k); };
    };
    const auto wrapped = [](const auto& part) {
      return [=](auto wide, std::size_t k) HWY_ATTR { return wrap_angles(wide, part(wide, k)); };
    };
    const auto [t, x, y, yaw, v] = rows;
    store(block.t, offsets(t, start));
    store(block.x, offsets(x, origin.x));
    store(block.y, offsets(y, origin.y));
    store(block.cos, wrapped(offsets(yaw, 0)));
    store(block.v, offsets(v, 0));
    store(block.dt, steps(t));
    store(block.dx, steps(x));
    store(block.dy, steps(y));
    store(block.turn, wrapped(steps(yaw)));
  }
}

void fill_blocks(const PoseColumns& poses, Point2 origin, std::span<PoseBlock> blocks) {
  const std::size_t count = poses.t.size();
  const Rows columns{poses.t.data(), poses.x.data(), poses.y.data(), poses.yaw.data(),
                     poses.v.data()};
  std::array<std::array<double, lanes_per_block + 1>, columns.size()> padded;
  for (std::size_t first = 0; first < count; first += lanes_per_block) {
    Rows rows = columns;
    for (const double*& row : rows) row += first;
    for (std::size_t c = 0; first + lanes_per_block >= count && c < rows.size(); ++c) {
      for (std::size_t i = 0; i <= lanes_per_block; ++i) {
        padded[c][i] = columns[c][std::min(first + i, count - 1)];
      }
      rows[c] = padded[c].data();
    }
    fill_block(rows, poses.t.front(), origin, blocks[first / lanes_per_block]);
  }
  constexpr Floats d;
  for (PoseBlock& block : blocks.first(blocks_for(count))) {
    for (std::size_t i = 0; i < lanes_per_block; i += lanes_of<Floats>) {
      const auto yaw = hn::Clamp(hn::Load(d, &block.cos[i]), hn::Set(d, -4), hn::Set(d, 4));
      hn::Store(hn::Cos(d, yaw), d, &block.cos[i]);
      hn::Store(hn::Sin(d, yaw), d, &block.sin[i]);
    }
  }
}

}  // namespace
}  // namespace trajudge::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace trajudge {

HWY_EXPORT(fill_blocks);

void fill_pose_blocks(const PoseColumns& poses, Point2 origin, std::span<PoseBlock> blocks) {
  HWY_DYNAMIC_DISPATCH(fill_blocks)(poses, origin, blocks);
}

}  // namespace trajudge
#endif
