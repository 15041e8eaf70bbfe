// Finds, eight poses at a time, what a body on a path may touch. Nothing that it does touch is
// left out; first_contact() then settles the few suspects.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "trajudge/geometry/box_tree.hpp"

namespace trajudge {

/// Consecutive poses, relative to an origin, each with its step to the next.
struct alignas(32) PoseBlock {
  BlockColumn t, x, y, cos, sin, v;
  BlockColumn dt, dx, dy, turn;
};

constexpr std::size_t blocks_for(std::size_t count) {
  return (count + lanes_per_block - 1) / lanes_per_block;
}

/// Finite columns of one length, which is not 0.
struct PoseColumns {
  std::span<const double> t, x, y, yaw, v;
};

/// Fills blocks_for(poses.t.size()) blocks. Lanes past the end repeat the last pose, and times
/// count from the first.
void fill_pose_blocks(const PoseColumns& poses, Point2 origin, std::span<PoseBlock> blocks);

/// The moves of a body: one from each pose.
struct Sweep {
  std::span<const PoseBlock> blocks;
  Point2 origin;  ///< Of the blocks.
  Box2 body;      ///< In the frame of a pose, and along its axes.
  /// If set, a move holds its pose's speed and heading for so many seconds. Otherwise it is the
  /// step to the next pose.
  std::optional<double> hold;
  std::size_t first = 0;  ///< The moves to search are those from `first` up to `end`.
  std::size_t end = 0;
};

/// A move that may touch an item, though not before the fraction `earliest` of it.
struct Suspect {
  std::size_t item;
  std::size_t move;
  double earliest;
};

/// Is given the suspects block by block, and those of one item in the order of the moves. It
/// returns the end of the moves that still matter.
using SuspectVisitor = FunctionRef<std::size_t(const Suspect&)>;

void for_each_suspect(const Sweep& sweep, const BoxTree& fixed, SuspectVisitor visit);

/// A set that needs no allocation. Once it is full it takes no more.
class ItemSet {
 public:
  ItemSet() {}  // NOLINT(modernize-use-equals-default): `{}` would then clear all the items.

  /// Bit i is set if it holds `first` + i.
  std::uint64_t bits_from(std::size_t first) const {
    std::uint64_t bits = 0;
    for (const std::size_t item : std::span(items_).first(size_))
      bits |= item - first < 64 ? std::uint64_t{1} << (item - first) : 0;
    return bits;
  }

  bool contains(std::size_t item) const { return (bits_from(item) & 1U) != 0; }

  void add(std::size_t item) {
    if (size_ < items_.size()) items_[size_++] = item;
  }

 private:
  std::array<std::size_t, 64> items_;
  std::size_t size_ = 0;
};

/// Bounds on moving bodies in equal slices of time from 0 on. The last slice has no end.
struct MovingBoxes {
  /// A box that slides without turning, from where it is at the start of its slice.
  struct Sliding {
    LocalBox box;
    float vx = 0;
    float vy = 0;
  };

  Point2 origin;
  std::size_t bodies = 0;
  std::size_t slices = 0;
  double slice_duration = 1;
  std::vector<Sliding> sliding;  ///< At body · slices + slice.
  std::vector<BoxBlock> swept;   ///< All that each covers in a slice: at block · slices + slice.
};

/// `start` is the time of the sweep's first pose on the clock of `moving`. Their origins are the
/// same. `visit` may add to the bodies that are `ignored`.
void for_each_suspect(const Sweep& sweep, double start, const MovingBoxes& moving,
                      SuspectVisitor visit, const ItemSet& ignored);

}  // namespace trajudge
