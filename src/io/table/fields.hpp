#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "io/table/decimal.hpp"
#include "trajudge/io/table.hpp"

namespace trajudge::io {

enum class FieldKind : std::uint8_t { number, date, missing, blank, text };

/// A view of one row, by column.
struct Fields {
  const std::string_view* texts = nullptr;
  const double* values = nullptr;
  const Decimal* digits = nullptr;   ///< Null if they are not at hand.
  const FieldKind* kinds = nullptr;  ///< Null if all are numbers.
};

/// One line of a table, taken apart. The three lists are equally long.
struct SplitLine {
  std::vector<std::string_view> texts;  ///< Views of the line, with any quotes.
  std::vector<double> values;           ///< NaN unless a number or a date.
  std::vector<FieldKind> kinds;
  bool all_numbers = true;

  /// Stops after `at_most` fields.
  void split(std::string_view line, TableDialect dialect, std::size_t at_most = SIZE_MAX);

  Fields fields() const { return {texts.data(), values.data(), nullptr, kinds.data()}; }
  std::size_t size() const { return texts.size(); }
  std::size_t count(FieldKind kind) const;

  /// The number of fields up to the last that is not blank.
  std::size_t filled() const;
};

/// Where the comma is both separator and decimal mark, it marks decimals only within quotes.
inline char bare_mark_of(TableDialect dialect) {
  return dialect.separator == ',' ? '.' : dialect.decimal_mark;
}

std::string_view unquoted(std::string_view field);

/// Some programs on Windows end a line with two carriage returns.
inline std::string_view without_returns(std::string_view line) {
  while (line.ends_with('\r')) line.remove_suffix(1);
  return line;
}

/// Whether the line starts with #, % or //.
bool is_comment(std::string_view line);

/// As a spreadsheet shows it: with thousands separators, or negative as (1.5) or 1.5-.
bool is_formatted_number(std::string_view field);

}  // namespace trajudge::io
