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

  bool empty() const { return segments_.empty(); }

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
    /// A segment again, in the pairs that are loaded once it has been found.
    struct Found {
      float ux, uy;
      float across, arc_length_at_zero;
      float from, to;
      float open_from, open_to;  ///< As `from` and `to`, but infinite at the end of a polyline.
    };

    std::vector<Block> blocks;
    std::vector<Boxes> boxes;
    std::vector<Found> found;
    float origin_x = 0;  ///< The queries' origin in the frame of these tables.
    float origin_y = 0;
  };

 private:
  struct Segment {
    Point2 start;
    Point2 direction;
    double length;
    double arc_length;
    float handicap;
    bool open_start;
    bool open_end;
  };
  struct Box {
    Point2 centre;
    Point2 direction;
    double half_length;
    double half_width;
  };

  void add_piece(const Polyline& piece);
  static Box box_around(std::span<const Segment> segments);
  void fill_tables(Point2 base);

  std::vector<Segment> segments_;
  std::vector<Box> boxes_;
  Tables tables_;
  Point2 base_;  ///< The origin of the tables' frame.
};

}  // namespace trajudge
