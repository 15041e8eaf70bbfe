#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "trajudge/critics/costmap.hpp"

namespace trajudge::critics {

/// Walks the cells of a footprint's edges as Nav2 does, from a table of every line that they
/// can make. It serves costmaps of one width and resolution.
class Outline {
 public:
  /// No cell of the outline has its centre farther from the true edge, in cells.
  static constexpr double max_error = 1.21;

  Outline() = default;
  Outline(const Footprint& footprint, const GridFrame& map);

  struct Contact {
    std::string_view reason;
    std::optional<Cell> cell;
  };

  /// The highest cost under the outline, or −1 if it leaves the map or meets a lethal or unknown
  /// cell. Then contact() tells the first such place.
  int cost(const Costmap& map, Point2 position, Point2 heading);

  const Contact& contact() const { return contact_; }

 private:
  /// A stretch of offsets_, padded to a multiple of four by repeating its last.
  struct Line {
    std::uint32_t first = 0;
    std::uint32_t end = 0;
  };

  Line add_line(Cell to, int map_width);

  std::size_t edges_ = 0;
  std::vector<double> x_, y_;               ///< The vertices, padded to whole vectors.
  std::vector<std::int32_t> column_, row_;  ///< Their cells; a column of −1 is off the map.
  CellBox line_ends_;
  std::vector<Line> lines_;
  std::vector<std::int32_t> offsets_;
  Contact contact_;
};

}  // namespace trajudge::critics
