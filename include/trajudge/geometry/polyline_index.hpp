#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "trajudge/geometry/point.hpp"

namespace trajudge {

/// Finds the nearest points on polylines for many queries at once. The search is exact for any
/// shape and length; of equally near points it takes the earliest.
///
/// Queries are floats relative to an origin that the caller keeps near them, so far-off map
/// coordinates cost no precision. Searching is thread-safe and does not allocate.
class PolylineIndex {
 public:
  /// No coordinate of a vertex or a query may be larger, in metres.
  static constexpr double max_coordinate = 1e9;

  /// Replaces the polylines, reusing memory. Repeated vertices are dropped. Throws Error, and
  /// changes nothing, for a coordinate that is too large or not finite.
  void assign(std::span<const Polyline> pieces);

  /// Makes room for polylines with this many vertices in all.
  void reserve(std::size_t vertices);

  bool empty() const { return segments_.x.empty(); }

  /// Sets the point that queries are relative to. A search needs this to have been called since
  /// assign(), and an index that is not empty.
  void set_origin(Point2 origin);

  /// The distance of each query from the polylines. Where the nearest point is an end of one,
  /// it is the distance from the line through that end's segment.
  void lateral_distances(std::span<const float> x, std::span<const float> y,
                         std::span<float> distance) const;

  /// The arc length of each query's nearest point, counted on through the pieces.
  void arc_lengths(std::span<const float> x, std::span<const float> y,
                   std::span<float> arc_length) const;

  /// What the search reads. A segment or a box is held in its own frame: `along` is a point's
  /// coordinate in the direction (ux, uy), and `across` that to the left of it.
  struct Tables {
    static constexpr std::size_t block_size = 8;
    using Column = std::array<float, block_size>;

    /// Consecutive segments, each from along = `from` to `to` at the given `across`.
    struct alignas(32) Block {
      Column ux, uy, across, from, to;
      Column handicap;  ///< Added to the sideways distance, to settle ties on a retraced line.
    };
    /// The rectangles around as many consecutive blocks: their centres and half sizes.
    struct alignas(32) Boxes {
      Column ux, uy, along, across, half_length, half_width;
    };
    std::vector<Block> blocks;
    std::vector<Boxes> boxes;
    /// Each segment again, in the pairs that are loaded once it has been found.
    std::vector<float> direction;   ///< ux and uy.
    std::vector<float> offsets;     ///< `across`, and the arc length at along = 0.
    std::vector<float> range;       ///< `from` and `to`.
    std::vector<float> open_range;  ///< The same, but infinite at the end of a polyline.
    float origin_x = 0;             ///< The queries' origin in the frame of these tables.
    float origin_y = 0;
  };

  /// What the tables are made of. The last segment is repeated to fill its block.
  struct Segments {
    std::vector<double> x, y, step_x, step_y;
    std::vector<float> handicap;
    std::vector<std::size_t> open_ends;  ///< As indices into `open_range`.

    /// Calls `change(column)` for each column that has a value for every segment.
    template <class Change>
    void for_each_column(const Change& change) {
      for (std::vector<double>* column : {&x, &y, &step_x, &step_y}) change(*column);
      change(handicap);
    }
  };

 private:
  Segments segments_;
  Tables tables_;
  Point2 base_;  ///< The origin of the tables' frame.
};

}  // namespace trajudge
