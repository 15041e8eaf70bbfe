#include "critics/dwb/corners.hpp"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "critics/dwb/corners.cpp"
#include <hwy/foreach_target.h>
// This must follow foreach_target.h.
#include "geometry/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace trajudge::HWY_NAMESPACE {
namespace {

/// One vertex a lane. Returns the candidates that have one outside the box, or too near a cell's
/// border to tell.
std::uint32_t estimate_corners(const critics::Corners::Layout& layout,
                               const critics::TrajectoryBatch& batch, std::size_t pose,
                               critics::CandidateSet wanted, std::int32_t* cells) {
  const Floats d;
  const hn::RebindToSigned<Floats> whole;
  const auto all = [&](auto value) HWY_ATTR { return hn::Set(d, static_cast<float>(value)); };
  // Copies, which the stores cannot alias.
  const std::size_t length = layout.x.size();
  const Point2 corner = layout.corner;
  const double scale = layout.cells_per_metre;
  const double* xs = &batch.x[pose * batch.stride];
  const double* ys = &batch.y[pose * batch.stride];
  const auto width = all(layout.box.width);
  const auto height = all(layout.box.height);
  const auto limit = all(0.5F - layout.doubt);
  const auto first_in_map = hn::Set(whole, layout.first_in_map);
  const auto map_stride = hn::Set(whole, layout.map_stride);
  const auto tile_stride = hn::Set(whole, layout.tile_stride);
  const auto key_stride = hn::Set(whole, layout.key_stride);
  // Of a whole number below 2²²; `doubt` turns larger ones away. It is cheaper than a conversion.
  const auto to_whole = [&, bias = all(3 << 22)](auto value) HWY_ATTR {
    return hn::BitCast(whole, value + bias) - hn::BitCast(whole, bias);
  };

  std::uint32_t doubtful = 0;
  for (std::size_t first = 0; first < length; first += lanes_of<Floats>) {
    const auto a = hn::LoadU(d, &layout.x[first]);
    const auto b = hn::LoadU(d, &layout.y[first]);
    const auto arm_x = a * all(batch.cos_yaw[pose]) - b * all(batch.sin_yaw[pose]);
    const auto arm_y = a * all(batch.sin_yaw[pose]) + b * all(batch.cos_yaw[pose]);
    for (const std::size_t i : wanted) {
      const auto u = arm_x + all((xs[i] - corner.x) * scale);
      const auto v = arm_y + all((ys[i] - corner.y) * scale);
      const auto column = hn::Floor(u);
      const auto row = hn::Floor(v);
      const auto off_centre = hn::Max(hn::Abs(u - column - all(0.5)), hn::Abs(v - row - all(0.5)));
      const auto inside = hn::And(hn::Min(u, v) >= hn::Zero(d), hn::And(u < width, v < height));
      doubtful |= (hn::AllTrue(d, hn::And(off_centre < limit, inside)) ? 0U : 1U) << i;
      const auto across = to_whole(column);
      const auto up = to_whole(row);
      std::int32_t* out = cells + 3 * length * i + first;
      hn::StoreU(up * map_stride + across + first_in_map, whole, out);
      hn::StoreU(up * tile_stride + across, whole, out + length);
      hn::StoreU(up * key_stride + across, whole, out + 2 * length);
    }
  }
  return doubtful;
}

}  // namespace
}  // namespace trajudge::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace trajudge {

HWY_EXPORT(estimate_corners);

namespace critics {

Corners::Corners(const Footprint& footprint, double resolution, int key_stride)
    : vertices_(footprint.vertices()), layout_{.key_stride = key_stride} {
  constexpr std::size_t widest_vector = 8;
  for (std::size_t k = 0; k <= size() || k % widest_vector != 0; ++k) {
    layout_.x.push_back(static_cast<float>(vertices_[k % size()].x / resolution));
    layout_.y.push_back(static_cast<float>(vertices_[k % size()].y / resolution));
  }
  cells_.resize(3 * layout_.x.size() * TrajectoryBatch::capacity);
}

void Corners::prepare(const GridFrame& map, const BlockedTiles& tiles) {
  map_ = &map;
  const CellBox& box = layout_.box = tiles.box();
  layout_.corner = corner_of(map, box);
  layout_.cells_per_metre = 1 / map.resolution;
  // Well above the rounding of doubles at the farthest origin allowed, and of floats in the box
  // and on the largest footprint.
  layout_.doubt = 4e-4F + 4e-7F * static_cast<float>(std::max(box.width, box.height));
  layout_.first_in_map = static_cast<int>(map.box().index_of(box.first));
  layout_.map_stride = map.width;
  layout_.tile_stride = tiles.stride();
}

void Corners::place(const TrajectoryBatch& batch, std::size_t pose, CandidateSet candidates) {
  off_map_ = {};
  const CandidateSet doubtful{
      HWY_DYNAMIC_DISPATCH(estimate_corners)(layout_, batch, pose, candidates, cells_.data())};
  for (const std::size_t i : doubtful) place_exactly(batch, pose, i);
}

/// In Nav2's order of operations, since their rounding can decide a cell.
void Corners::place_exactly(const TrajectoryBatch& batch, std::size_t pose, std::size_t candidate) {
  const double cos = batch.cos_yaw[pose];
  const double sin = batch.sin_yaw[pose];
  const auto [x, y] = batch.position(candidate, pose);
  const std::size_t length = layout_.x.size();
  for (std::size_t k = 0; k <= size(); ++k) {
    const auto [a, b] = vertices_[k % size()];
    const std::optional<Cell> cell = map_->cell_at({x + a * cos - b * sin, y + a * sin + b * cos});
    std::int32_t* out = &cells_[3 * length * candidate + k];
    if (!cell || !layout_.box.contains(*cell)) {
      off_map_.add(candidate);
      out[0] = -1;
      continue;
    }
    const Cell in_box{cell->x - layout_.box.first.x, cell->y - layout_.box.first.y};
    out[0] = cell->y * layout_.map_stride + cell->x;
    out[length] = in_box.y * layout_.tile_stride + in_box.x;
    out[2 * length] = in_box.y * layout_.key_stride + in_box.x;
  }
}

}  // namespace critics
}  // namespace trajudge
#endif
