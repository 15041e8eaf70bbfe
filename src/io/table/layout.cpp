#include "io/table/layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>

#include "io/table/fields.hpp"
#include "trajudge/base/error.hpp"
#include "trajudge/base/text.hpp"

namespace trajudge::io {
namespace {

using Lines = std::span<const std::string>;

constexpr std::size_t max_columns = 10'000;

/// Of those that read a file equally well, the first wins.
constexpr std::array<TableDialect, 10> dialects{{{';', '.'},
                                                 {';', ','},
                                                 {'\t', '.'},
                                                 {'\t', ','},
                                                 {'|', '.'},
                                                 {'|', ','},
                                                 {',', '.'},
                                                 {',', ','},
                                                 {' ', '.'},
                                                 {' ', ','}}};

std::size_t value_count(const SplitLine& fields) {
  return fields.count(FieldKind::number) + fields.count(FieldKind::date);
}

/// Lines that are surely rows: the later half of those with digits, which leaves titles behind.
std::vector<std::string_view> typical_rows(Lines lines) {
  std::vector<std::string_view> rows;
  for (const std::string& line : lines) {
    if (!is_comment(line) && std::ranges::any_of(line, is_digit)) rows.emplace_back(line);
  }
  constexpr std::size_t enough = 16;
  const std::size_t kept = std::min(enough, (rows.size() + 1) / 2);
  rows.erase(rows.begin(), rows.end() - static_cast<std::ptrdiff_t>(kept));
  return rows;
}

/// How badly a dialect reads the rows: the digits that it leaves unexplained.
std::size_t misfit(std::span<const std::string_view> rows, TableDialect dialect) {
  std::size_t digits = 0;
  SplitLine fields;
  std::size_t width = 0;
  for (const std::string_view row : rows) {
    fields.split(row, dialect, max_columns + 1);
    const bool has_values = value_count(fields) > 0;
    for (std::size_t i = 0; i < fields.size(); ++i) {
      if (fields.kinds[i] != FieldKind::text) continue;
      const std::string_view text = unquoted(fields.texts[i]);
      const bool is_word = has_values && static_cast<unsigned char>(text.front()) >= 'A';
      if (!is_word) digits += static_cast<std::size_t>(std::ranges::count_if(text, is_digit));
    }
    // Tabs that only line up the columns give rows of many widths.
    if (dialect.separator == '\t' && width != 0 && fields.size() != width) ++digits;
    width = fields.size();
  }
  return digits;
}

TableDialect choose_dialect(std::span<const std::string_view> rows) {
  return std::ranges::min(dialects, {}, [&](TableDialect dialect) {
    const bool occurs = dialect.separator == ' ' || std::ranges::any_of(rows, [&](auto row) {
                          return row.find(dialect.separator) != std::string_view::npos;
                        });
    return occurs ? misfit(rows, dialect) : std::numeric_limits<std::size_t>::max();
  });
}

/// The kind of each column by majority, so that one stray word is refused, not taken for a column
/// of text. The width is that of the median row.
std::vector<TableColumn> columns_of(std::span<const SplitLine> rows) {
  std::vector<std::size_t> widths;
  widths.reserve(rows.size());
  for (const SplitLine& row : rows) widths.push_back(row.size());
  std::ranges::sort(widths);
  std::vector<TableColumn> columns(widths[widths.size() / 2]);
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const auto count = [&](FieldKind kind) {
      return std::ranges::count_if(
          rows, [&](const SplitLine& row) { return i < row.size() && row.kinds[i] == kind; });
    };
    // These are refused with their cause, and not passed over as a column of text.
    const auto formatted = std::ranges::count_if(rows, [&](const SplitLine& row) {
      return i < row.size() && row.kinds[i] == FieldKind::text && is_formatted_number(row.texts[i]);
    });
    const auto numbers = count(FieldKind::number) + formatted;
    const auto dates = count(FieldKind::date);
    if (count(FieldKind::text) - formatted > numbers + dates) {
      columns[i].kind = ColumnKind::text;
    } else if (numbers + dates > 0) {
      columns[i].kind = dates > numbers ? ColumnKind::date : ColumnKind::number;
    }
  }
  return columns;
}

/// pandas heads unnamed columns with ",0,1,2".
bool is_numbered_header(const SplitLine& fields) {
  if (fields.size() < 3 || fields.kinds[0] != FieldKind::blank) return false;
  for (std::size_t i = 1; i < fields.size(); ++i) {
    if (fields.texts[i] != std::to_string(i - 1)) return false;
  }
  return true;
}

bool is_row(const SplitLine& fields, std::span<const TableColumn> columns) {
  std::size_t words = 0;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    const bool text_fits = i < columns.size() && columns[i].kind == ColumnKind::text;
    if (fields.kinds[i] != FieldKind::text || text_fits) continue;
    if (is_formatted_number(fields.texts[i])) return fields.size() == columns.size();
    ++words;
  }
  if (fields.size() != columns.size() && (words > 0 || fields.filled() == 1)) return false;
  return value_count(fields) > words && !is_numbered_header(fields);
}

bool is_row_of_units(const SplitLine& fields) {
  static constexpr std::array units{"",    "-",   "1",     "m",   "mm",    "cm",
                                    "rad", "deg", "rad/s", "m/s", "deg/s", "°"};
  return fields.filled() > 0 && std::ranges::all_of(fields.texts, [](std::string_view field) {
           const std::string text = lower_case(unquoted(field));
           return text.starts_with('[') || text.starts_with('(') || time_unit_named(text) ||
                  std::ranges::find(units, text) != units.end();
         });
}

/// Splits a line that may name the columns. A comment may use another separator than the rows.
bool split_names(std::string_view line, std::size_t filled, const TableLayout& layout,
                 SplitLine& names) {
  const bool comment = is_comment(line);
  if (comment && !line.starts_with("%time")) {
    line.remove_prefix(std::min(line.size(), line.find_first_not_of("#%/ \t")));
  }
  for (const char separator : {layout.dialect.separator, ',', ' '}) {
    names.split(line, {separator, '.'});
    const std::size_t words = names.count(FieldKind::text);
    if (names.size() >= filled && names.filled() <= layout.columns.size() &&
        (2 * words >= filled || is_numbered_header(names))) {
      return true;
    }
    if (!comment && layout.dialect.separator != ' ') break;
  }
  return false;
}

void name_columns(const SplitLine& fields, const SplitLine& units, TableLayout& layout) {
  for (std::size_t i = 0; i < fields.filled(); ++i) {
    std::string& name = layout.columns[i].name = unquoted(fields.texts[i]);
    for (std::size_t at = 0; (at = name.find("\"\"", at)) != std::string::npos; ++at)
      name.erase(at, 1);
    const std::string_view unit = i < units.size() ? unquoted(units.texts[i]) : "";
    if (unit.empty()) continue;
    name += unit.find_first_of("[(") == 0 ? fmt::format(" {}", unit) : fmt::format(" [{}]", unit);
  }
}

/// A line of `width` fields that is nearly as wide as the rows is a faulty header instead.
void skip_title(std::size_t line, std::size_t width, std::size_t filled, const TableLayout& layout,
                Warnings& warnings) {
  if (!layout.has_header && layout.dialect.separator != ' ' && width > 2 && 2 * width > filled) {
    throw Error(
        fmt::format("{}: the header has {} names, but the rows have {} fields; give "
                    "each column one name",
                    layout.place(line), width, filled));
  }
  warnings.add(fmt::format("{}: took this line for a title and skipped it", layout.place(line)));
}

/// Takes the names from the nearest line above the rows that has one for each column.
void read_header(Lines above, TableLayout& layout, Warnings& warnings) {
  std::size_t filled = layout.columns.size();
  while (filled > 1 && layout.columns[filled - 1].kind == ColumnKind::empty) --filled;
  SplitLine fields;
  SplitLine units;
  for (std::size_t line = above.size(); line > 0; --line) {
    const std::string& text = above[line - 1];
    const bool comment = is_comment(text);
    fields.split(text, layout.dialect);
    if (fields.filled() == 0) continue;
    const std::size_t width = fields.filled();
    const bool may_name = !layout.has_header || (layout.header_is_comment && !comment);
    if (may_name && line > 1 && units.size() == 0 && is_row_of_units(fields)) {
      units = fields;
    } else if (may_name && split_names(text, filled, layout, fields)) {
      layout.has_header = true;
      layout.header_is_comment = comment && !text.starts_with("%time");
      name_columns(fields, units, layout);
    } else if (!comment) {
      skip_title(line, width, filled, layout, warnings);
    }
  }
}

}  // namespace

TableLayout find_layout(const std::filesystem::path& path, Lines lines, Warnings& warnings) {
  TableLayout layout{path};
  const auto no_rows = [&] {
    return Error(fmt::format("{}: has no rows of numbers; is it the right file?", path.string()));
  };
  const std::vector<std::string_view> typical = typical_rows(lines);
  if (typical.empty()) throw no_rows();
  layout.dialect = choose_dialect(typical);

  std::vector<SplitLine> rows(typical.size());
  const auto split = [&](std::string_view line, SplitLine& fields) {
    fields.split(line, layout.dialect, max_columns + 1);
    if (fields.size() <= max_columns) return;
    throw Error(fmt::format("{}: has more than the limit of {} columns; give a row for each time",
                            path.string(), max_columns));
  };
  for (std::size_t i = 0; i < rows.size(); ++i) split(typical[i], rows[i]);
  layout.columns = columns_of(rows);

  rows.clear();
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (is_comment(lines[i])) continue;
    SplitLine fields;
    split(lines[i], fields);
    if (rows.empty() ? !is_row(fields, layout.columns) : fields.filled() == 0) continue;
    if (rows.empty()) layout.first_row_line = i + 1;
    rows.push_back(std::move(fields));
  }
  if (rows.empty()) throw no_rows();
  layout.columns = columns_of(rows);
  for (const SplitLine& row : rows) {
    for (std::size_t i = 0; i < std::min(row.size(), layout.columns.size()); ++i) {
      layout.columns[i].sample.push_back(row.values[i]);
    }
  }

  read_header(lines.first(layout.first_row_line - 1), layout, warnings);
  // A separator at the end of each row makes no column.
  while (layout.columns.size() > 1 && layout.columns.back().kind == ColumnKind::empty &&
         layout.columns.back().name.empty()) {
    layout.columns.pop_back();
  }
  return layout;
}

}  // namespace trajudge::io
