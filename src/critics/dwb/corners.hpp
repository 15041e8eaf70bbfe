#pragma once

#include <cstdint>
#include <vector>

#include "critics/dwb/blocked_tiles.hpp"

namespace trajudge::critics {

/// The cells in which Nav2 puts a footprint's vertices, at one pose of a batch.
class Corners {
 public:
  /// For each vertex, and then the first again.
  struct Placed {
    const std::int32_t* in_map;    ///< The number of its cell; −1 if it is off the map.
    const std::int32_t* in_tiles;  ///< The same among the tiles.
    const std::int32_t* key;       ///< The same in rows of `key_stride`, for taking differences.
  };

  /// What the kernel needs for its estimates in single precision.
  struct Layout {
    std::vector<float> x, y;  ///< The vertices in cells, padded to whole vectors.
    CellBox box;              ///< That of the tiles.
    Point2 corner;            ///< Of the box.
    double cells_per_metre = 0;
    float doubt = 0;  ///< An estimate that is nearer a border than this may be in the wrong cell.
    int first_in_map = 0;
    int map_stride = 0;
    int tile_stride = 0;
    int key_stride = 0;
  };

  Corners() = default;
  Corners(const Footprint& footprint, double resolution, int key_stride);

  /// Begins a cycle. `map` must outlast it.
  void prepare(const GridFrame& map, const BlockedTiles& tiles);

  void place(const TrajectoryBatch& batch, std::size_t pose, CandidateSet candidates);

  std::size_t size() const { return vertices_.size(); }

  Placed operator[](std::size_t candidate) const {
    const std::size_t length = layout_.x.size();
    const std::int32_t* first = &cells_[3 * length * candidate];
    return {first, first + length, first + 2 * length};
  }

  /// The placed candidates that have a vertex off the map.
  CandidateSet off_map() const { return off_map_; }

 private:
  void place_exactly(const TrajectoryBatch& batch, std::size_t pose, std::size_t candidate);

  std::vector<Point2> vertices_;
  Layout layout_;
  const GridFrame* map_ = nullptr;
  std::vector<std::int32_t> cells_;
  CandidateSet off_map_;
};

}  // namespace trajudge::critics
