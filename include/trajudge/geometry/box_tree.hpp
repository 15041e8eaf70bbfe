#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "trajudge/base/function_ref.hpp"
#include "trajudge/geometry/shape.hpp"

namespace trajudge {

/// Searches take this many boxes or poses at a time.
inline constexpr std::size_t lanes_per_block = 8;
using BlockColumn = std::array<float, lanes_per_block>;

/// A box in single precision, relative to an origin near it.
struct LocalBox {
  float x = 0;
  float y = 0;
  float cos = 1;
  float sin = 0;
  float half_length = -1e30F;  ///< By default it meets nothing.
  float half_width = -1e30F;

  /// A little larger than `box`, so that rounding cannot hide an overlap.
  static LocalBox around(const Box2& box, Point2 origin);
};

/// Boxes as columns.
struct alignas(32) BoxBlock {
  BlockColumn x, y, cos, sin, half_length, half_width;

  /// Of boxes that meet nothing.
  BoxBlock();

  void set(std::size_t lane, const LocalBox& box);
  LocalBox operator[](std::size_t lane) const {
    return {x[lane], y[lane], cos[lane], sin[lane], half_length[lane], half_width[lane]};
  }
};

/// Finds the boxes that overlap a given one. Searching is thread-safe and does not allocate.
class BoxTree {
 public:
  struct Node {
    BoxBlock boxes;
    std::array<std::uint32_t, lanes_per_block>
        children{};  ///< Nodes, or in a leaf the given boxes.
    bool leaf = false;
  };

  BoxTree() = default;
  explicit BoxTree(std::span<const Box2> boxes);

  /// Calls `visit` with the index of each box that overlaps `query`, and of some that nearly do.
  void for_each_near(const Box2& query, FunctionRef<void(std::size_t)> visit) const;

  /// What the search reads. The root comes first.
  std::span<const Node> nodes() const { return nodes_; }
  Point2 origin() const { return origin_; }

 private:
  Box2 add_node(std::span<const Box2> boxes, std::span<std::uint32_t> members);

  std::vector<Node> nodes_;
  Point2 origin_;
};

}  // namespace trajudge
