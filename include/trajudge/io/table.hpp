#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "trajudge/base/warnings.hpp"
#include "trajudge/io/output_file.hpp"
#include "trajudge/trajectory/stamp.hpp"

namespace trajudge::io {

struct TableDialect {
  char separator = ',';  ///< A space stands for any run of spaces and tabs.
  char decimal_mark = '.';
};

enum class ColumnKind : std::uint8_t {
  number,  ///< Text further down is refused.
  date,    ///< Dates or times of day; their values are seconds.
  text,
  empty,
};

struct TableColumn {
  std::string name;  ///< As written; empty without a header.
  ColumnKind kind = ColumnKind::empty;
  std::vector<double> sample;  ///< Its values in the first rows.

  /// The name in lower case with only its letters and digits, less any unit in brackets:
  /// "Pose.X [m]" gives "posex".
  std::string key() const;

  /// What the name has in brackets, in lower case.
  std::string unit() const;
};

/// What the first lines of a file say about its table.
struct TableLayout {
  std::filesystem::path path;
  TableDialect dialect;
  std::vector<TableColumn> columns;
  bool has_header = false;
  bool header_is_comment = false;  ///< Then it may be prose that happens to fit.
  std::size_t first_row_line = 0;

  /// The column whose key() is that of `name`.
  std::optional<std::size_t> find(std::string_view name) const;

  /// The column of the first of `names` that the table has.
  std::optional<std::size_t> find(std::initializer_list<std::string_view> names) const;

  /// "FILE:LINE".
  std::string place(std::size_t line) const;
};

/// Each value is the power of ten that turns the unit into nanoseconds.
enum class TimeUnit : std::uint8_t { s = 9, ms = 6, us = 3, ns = 0 };

/// From "s", "ms", "us", "ns" or their longer spellings.
std::optional<TimeUnit> time_unit_named(std::string_view name);

struct TimeColumn {
  std::size_t column = 0;
  TimeUnit unit = TimeUnit::s;
  std::optional<std::size_t> nanoseconds;  ///< The second half of a pair such as sec, nsec.
};

/// Takes `column` as time. Without a `unit`, its name or else its values decide, with a note if
/// that is not seconds. If they leave it open, throws Error, which recommends --time_unit.
TimeColumn time_column_at(const TableLayout& layout, std::size_t column,
                          std::optional<TimeUnit> unit, Warnings& warnings);

/// The same for the column that has a usual name for time, or else holds dates.
std::optional<TimeColumn> find_time_column(const TableLayout& layout, std::optional<TimeUnit> unit,
                                           Warnings& warnings);

/// Streams the rows of a numeric table as people save it: with any separator, decimal commas,
/// quotes, a header or none, titles, comments, blank lines, text columns and missing values.
/// What it assumed goes to `warnings`, which must outlive it; what it cannot read throws Error.
class TableReader {
 public:
  /// With `source`, every line that is read is also appended there.
  TableReader(const std::filesystem::path& path, Warnings& warnings, std::string* source = nullptr);
  TableReader(const TableReader&) = delete;
  TableReader& operator=(const TableReader&) = delete;
  ~TableReader();

  const TableLayout& layout() const;

  /// Moves to the next row. False at the end.
  bool next();

  /// One per column; NaN where the field is missing or text.
  std::span<const double> values() const;

  /// The field as written, without quotes.
  std::string_view text(std::size_t column) const;

  /// Exact to the nanosecond. Empty if the field is missing.
  std::optional<Stamp> stamp(const TimeColumn& time) const {
    if (!std::isfinite(seconds(time))) return std::nullopt;
    return present_stamp(time);
  }

  /// The same in floating point, as other tools compute it; NaN if the field is missing.
  double seconds(const TimeColumn& time) const;

  /// As stamp(), for a row whose seconds() are finite.
  Stamp present_stamp(const TimeColumn& time) const;

  std::size_t line_number() const;

  /// Where the row's line starts in `source`.
  std::size_t source_offset() const;

  /// The share of the file that has been read; 0 for a pipe.
  double progress() const;

  /// A guess from the file's size, for reserving memory.
  std::size_t expected_rows() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// New values for a column of a Table, one per row.
struct ColumnReplacement {
  std::size_t column = 0;
  std::span<const double> values;
};

/// A whole table with its text, so that it can be written back in the form that it came in.
class Table {
 public:
  Table(const std::filesystem::path& path, Warnings& warnings);

  const TableLayout& layout() const { return layout_; }
  std::size_t rows() const { return line_numbers_.size(); }

  /// NaN where a field is missing or text.
  std::span<const double> column(std::size_t index) const { return columns_[index]; }

  /// Throws Error for a row that has none.
  std::vector<Stamp> stamps(const TimeColumn& time) const;

  std::size_t line_number(std::size_t row) const { return line_numbers_[row]; }

  /// Writes the file as it was read, except for the fields whose value `replacements` change.
  /// Those get the shortest decimal that reads back exactly. The caller commits `file`.
  void write(OutputFile& file, std::span<const ColumnReplacement> replacements) const;

 private:
  std::string_view line_of(std::size_t row) const;

  TableLayout layout_;
  std::vector<std::vector<double>> columns_;
  std::vector<std::size_t> line_numbers_;
  std::vector<std::size_t> offsets_;  ///< Of each row in source_.
  std::string source_;
};

}  // namespace trajudge::io
