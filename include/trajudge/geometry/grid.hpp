#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "trajudge/geometry/point.hpp"

namespace trajudge {

struct Cell {
  int x = 0;
  int y = 0;

  friend bool operator==(const Cell&, const Cell&) = default;
};

/// A rectangle of cells, numbered row by row from its lowest corner.
struct CellBox {
  Cell first;
  int width = 0;
  int height = 0;

  std::size_t size() const { return static_cast<std::size_t>(width) * height; }

  /// The corner just beyond the last cell.
  Cell end() const { return {first.x + width, first.y + height}; }

  bool contains(Cell cell) const {
    return cell.x >= first.x && cell.y >= first.y && cell.x < end().x && cell.y < end().y;
  }

  std::size_t index_of(Cell cell) const {
    return static_cast<std::size_t>(cell.y - first.y) * width + (cell.x - first.x);
  }

  Cell cell_of(std::size_t index) const {
    const auto number = static_cast<int>(index);
    return {first.x + number % width, first.y + number / width};
  }

  CellBox grown(int cells) const {
    return {{first.x - cells, first.y - cells}, width + 2 * cells, height + 2 * cells};
  }

  /// The cells that are also in `other`.
  CellBox clipped(const CellBox& other) const;
};

/// Where the square cells of a grid lie in the plane.
struct GridFrame {
  /// Cell numbers stay within 32 bits.
  static constexpr std::size_t max_cells = std::size_t{1} << 28U;

  Point2 origin;          ///< The lower left corner of cell (0, 0).
  double resolution = 1;  ///< m, the side of a cell
  int width = 0;
  int height = 0;

  CellBox box() const { return {{}, width, height}; }

  /// `point` in cells from the origin. Multiplying by 1 / resolution would move cell borders.
  Point2 in_cells(Point2 point) const {
    return {(point.x - origin.x) / resolution, (point.y - origin.y) / resolution};
  }

  /// Empty for a point that is off the grid or not finite.
  std::optional<Cell> cell_at(Point2 point) const {
    const auto [x, y] = in_cells(point);
    if (x >= 0 && y >= 0 && x < width && y < height) {
      return Cell{static_cast<int>(x), static_cast<int>(y)};
    }
    return std::nullopt;
  }

  Point2 centre_of(Cell cell) const {
    return origin + resolution * Point2{cell.x + 0.5, cell.y + 0.5};
  }

  /// The grid's cells that meet the square with that centre and half side. Both must be finite.
  CellBox box_around(Point2 centre, double reach) const;

  /// The number within `window` of the cell of each point, or −1 if it is outside. The three arrays
  /// are tables with rows of `stride`, of which only the first `columns` are touched.
  void locate(const CellBox& window, const double* x, const double* y,
              std::span<std::int32_t> index, std::size_t columns, std::size_t stride) const;
};

/// One value for each cell, row by row from the lowest y.
template <class Value>
struct Grid : GridFrame {
  std::vector<Value> cells;

  Grid() = default;
  Grid(const GridFrame& frame, Value fill) : GridFrame(frame), cells(box().size(), fill) {}

  Value& operator[](Cell cell) { return cells[box().index_of(cell)]; }
  Value operator[](Cell cell) const { return cells[box().index_of(cell)]; }

  Value* row(int y) { return cells.data() + box().index_of({0, y}); }
  const Value* row(int y) const { return cells.data() + box().index_of({0, y}); }
};

}  // namespace trajudge
