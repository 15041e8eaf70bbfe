#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "io/jsonl/json_lines.hpp"
#include "trajudge/io/cycle_log.hpp"

namespace trajudge::io {

/// Reads the columns that ranking skips, in a second pass over a line and only when asked.
class ExtraColumnsReader {
 public:
  explicit ExtraColumnsReader(JsonLines& lines) : lines_(lines) {}

  /// To be called when the log moves to another line.
  void forget() { count_ = 0; }

  /// Throws Error if a column of the line is not a list with a number for each point.
  ExtraColumns of(std::size_t candidate);

 private:
  /// z, a, yaw_rate and steer, then x for its length.
  using Columns = std::array<std::vector<double>, 5>;

  void read_candidate(JsonValue candidate);

  JsonLines& lines_;
  std::vector<Columns> candidates_;
  std::size_t count_ = 0;  ///< How many of them belong to the current line.
};

}  // namespace trajudge::io
