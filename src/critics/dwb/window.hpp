#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <vector>

#include "trajudge/critics/trajectory_critic.hpp"

namespace trajudge::critics {

/// The lower left corner of `box`.
inline Point2 corner_of(const GridFrame& map, const CellBox& box) {
  return map.origin + map.resolution * Point2{1.0 * box.first.x, 1.0 * box.first.y};
}

/// The cells that hold every point within `beyond` of a pose of the cycle, as far as the map goes.
struct ReachableWindow {
  CellBox box;
  /// What `box` could hold in a later cycle. Memory reserved for it outlasts the warm-up.
  std::size_t capacity = 0;

  ReachableWindow() = default;

  explicit ReachableWindow(const Cycle& cycle, double beyond = 0) {
    const Costmap& map = cycle.costmap;
    const double reach = cycle.reach + beyond;
    box = map.box_around(cycle.pose.position(), reach);
    const double side = 3 * reach / map.resolution + 3;
    capacity = static_cast<std::size_t>(std::min<double>(side, map.width + 1) *
                                        std::min<double>(side, map.height + 1));
  }

  template <class T>
  void fill(std::vector<T>& cells, std::size_t count, T value) const {
    if (cells.capacity() < count) cells.reserve(std::max(count, capacity));
    cells.assign(count, value);
  }
};

/// Tells in constant time whether a trajectory stays clear of all marked cells and on the map.
class MarkedCells {
 public:
  /// Marks each cell of the window for which `is_marked(cell)` holds.
  template <class Predicate>
  void mark(const GridFrame& map, const ReachableWindow& window, const Predicate& is_marked) {
    box_ = window.box;
    cells_per_metre_ = 1 / map.resolution;
    corner_ = corner_of(map, box_);
    const std::size_t stride = box_.width + 1;
    window.fill(sums_, stride * (box_.height + 1), 0U);
    const CellBox box = box_;
    for (int y = 0; y < box.height; ++y) {
      std::uint32_t* sums = &sums_[(y + 1) * stride + 1];
      std::uint32_t in_row = 0;
      for (int x = 0; x < box.width; ++x) {
        in_row += is_marked(Cell{box.first.x + x, box.first.y + y}) ? 1 : 0;
        sums[x] = in_row + (sums - stride)[x];
      }
    }
  }

  bool empty() const { return sums_.back() == 0; }

  /// No marked cell, and no edge of the window, is nearer to `point` than this, in metres.
  double room_around(Point2 point) const;

  /// Those of `candidates` whose bounding boxes hold a marked cell or leave the window.
  CandidateSet suspects(const TrajectoryBatch& batch, CandidateSet candidates) const;

 private:
  CellBox box_;
  Point2 corner_;
  double cells_per_metre_ = 0;
  std::vector<std::uint32_t> sums_;  ///< A summed-area table.
};

/// How far the candidates of a batch go in one step, at most.
double longest_step(const TrajectoryBatch& batch, const SamplingOptions& sampling,
                    const Twist& velocity);

/// How many of the first poses are surely within `room` of the start.
inline std::size_t poses_within(const TrajectoryBatch& batch, double room, double longest_step) {
  const auto all = static_cast<double>(batch.poses);
  if (room <= 0) return 0;
  return static_cast<std::size_t>(room < all * longest_step ? room / longest_step + 1 : all);
}

/// The cell of every pose of a batch, as its number in a box of cells; −1 outside.
class PoseCells {
 public:
  explicit PoseCells(const SamplingOptions& options)
      : cells_((options.pose_bound() + 1) * TrajectoryBatch::capacity) {}

  /// Locates the poses of `candidates` from `first_pose` on.
  void locate(const GridFrame& map, const CellBox& box, const TrajectoryBatch& batch,
              CandidateSet candidates, std::size_t first_pose = 0) {
    if (candidates.empty() || first_pose == batch.poses) return;
    constexpr std::size_t padding = TrajectoryBatch::padding;
    const std::size_t first = *candidates / padding * padding;
    const std::size_t end = (std::bit_width(candidates.bits) + padding - 1) / padding * padding;
    stride_ = batch.stride;
    const std::size_t at = first_pose * stride_ + first;
    map.locate(box, &batch.x[at], &batch.y[at], std::span(cells_).subspan(at, batch.x.size() - at),
               end - first, stride_);
  }

  const std::int32_t* row(std::size_t pose) const { return &cells_[pose * stride_]; }

  std::int32_t at(std::size_t candidate, std::size_t pose) const {
    return cells_[pose * stride_ + candidate];
  }

 private:
  std::vector<std::int32_t> cells_;
  std::size_t stride_ = 0;
};

inline Rejection at_pose(std::string_view reason, std::size_t pose,
                         std::optional<Cell> cell = std::nullopt) {
  return {reason, static_cast<std::uint32_t>(pose), cell};
}

inline Rejection extra_veto(std::string_view reason, std::size_t pose, Cell cell) {
  return {reason, static_cast<std::uint32_t>(pose), cell, true};
}

}  // namespace trajudge::critics
