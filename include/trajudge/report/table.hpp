#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace trajudge::report {

enum class Align : std::uint8_t { left, right };

struct Column {
  std::string heading;
  Align align = Align::left;
};

enum class TableFormat : std::uint8_t { text, csv, markdown, latex };

/// Rows of text for a person. Headings and cells may hold any of the user's text.
class Table {
 public:
  explicit Table(std::vector<Column> columns) : columns_(std::move(columns)) {}

  /// A short row is filled with empty cells.
  void add_row(std::vector<std::string> cells);

  /// Indented lines, aligned for a terminal. The headings come first, unless all are empty.
  /// A column with nothing below its heading is left out.
  std::string text() const;

  /// The same rows for a spreadsheet or a paper. Whatever a cell holds stays text there, unless
  /// its column is aligned right, as numbers are.
  std::string formatted(TableFormat format) const;

  const std::vector<Column>& columns() const { return columns_; }
  const std::vector<std::vector<std::string>>& rows() const { return rows_; }

 private:
  std::vector<Column> columns_;
  std::vector<std::vector<std::string>> rows_;
};

}  // namespace trajudge::report
