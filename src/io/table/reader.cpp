#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <system_error>

#include "io/table/fields.hpp"
#include "io/table/layout.hpp"
#include "io/table/stamps.hpp"
#include "trajudge/base/error.hpp"
#include "trajudge/base/text.hpp"
#include "trajudge/io/input_file.hpp"
#include "trajudge/io/table.hpp"

namespace trajudge::io {
namespace {

/// The layout is worked out from this many lines, comments and blank ones aside.
constexpr std::size_t sampled_lines = 100;

constexpr std::size_t max_line_bytes = 16 * mebibyte;

}  // namespace

struct TableReader::State {
  LineReader file;
  Warnings& warnings;
  std::string* source;
  std::vector<std::string> head{};  ///< The sampled lines.
  std::string_view line_break = "\n";
  TableLayout layout{};
  bool decimal_mark_seen = false;
  std::size_t line_number = 0;
  std::size_t source_offset = 0;
  SplitLine row{};

  void read_head() {
    for (std::size_t sampled = 0; sampled < sampled_lines;) {
      std::optional<std::string_view> line = file.next();
      if (!line) break;
      if (head.empty() && file.line_ended() && *line->end() == '\r') line_break = "\r\n";
      // Some spreadsheets end lines with a carriage return alone.
      for (std::size_t end = 0; (end = line->find('\r')) < line->size() - 1 && !line->empty();) {
        head.emplace_back(line->substr(0, end));
        line->remove_prefix(end + 1);
      }
      head.emplace_back(*line);
      if (!is_comment(*line) && !trimmed(*line).empty()) ++sampled;
    }
  }

  std::optional<std::string_view> next_line() {
    const auto line = line_number < head.size() ? std::optional<std::string_view>(head[line_number])
                                                : file.next();
    if (!line) return line;
    ++line_number;
    if (source) {
      source_offset = source->size();
      source->append(*line).append(line_break);
    }
    return line;
  }

  /// Files that were joined repeat their header.
  bool repeats_header() const {
    const auto same = [](std::string_view field, const TableColumn& column) {
      return TableColumn{std::string(unquoted(field))}.key() == column.key();
    };
    return layout.has_header && row.size() >= layout.columns.size() &&
           std::ranges::equal(std::span(row.texts).first(layout.columns.size()), layout.columns,
                              same);
  }

  std::optional<std::size_t> stray_text() const {
    for (std::size_t i = 0; i < std::min(row.size(), layout.columns.size()); ++i) {
      const ColumnKind kind = layout.columns[i].kind;
      if (kind == ColumnKind::text || kind == ColumnKind::empty) continue;
      if (row.kinds[i] == FieldKind::text) return i;
      if (row.kinds[i] == FieldKind::date && kind == ColumnKind::number) return i;
    }
    return std::nullopt;
  }

  /// Whether a line that is more than a full row of plain numbers is a row. Throws if it is bad.
  bool accept_unusual(std::string_view line) {
    if (row.filled() == 0 || is_comment(line)) return false;
    // Whole numbers at the start of a file do not tell which decimal mark it uses.
    if (stray_text() && !decimal_mark_seen && line.find(',') != std::string_view::npos) {
      decimal_mark_seen = true;
      layout.dialect.decimal_mark = ',';
      row.split(line, layout.dialect);
    }
    const std::size_t width = layout.columns.size();
    const std::optional<std::size_t> stray = stray_text();
    if (!stray && row.size() >= width && row.filled() <= width) return true;
    if (repeats_header()) return false;
    const std::string place = layout.place(line_number);
    if (!file.line_ended() && line_number >= head.size() && row.size() < width) {
      warnings.add(fmt::format("{}: left out the last line, which is cut short", place));
      return false;
    }
    if (stray) {
      throw Error(
          fmt::format("{}: field {} is '{:.40}' where the other rows have a {}; correct "
                      "the line or start it with #",
                      place, *stray + 1, row.texts[*stray],
                      layout.columns[*stray].kind == ColumnKind::date ? "date" : "number"));
    }
    throw Error(
        fmt::format("{}: has {} fields where the other rows have {}; correct the line or "
                    "start it with #",
                    place, row.filled(), width));
  }
};

TableReader::TableReader(const std::filesystem::path& path, Warnings& warnings, std::string* source)
    : state_(new State{LineReader(path, max_line_bytes), warnings, source}) {
  State& state = *state_;
  state.read_head();
  state.layout = find_layout(path, state.head, warnings);
  state.decimal_mark_seen = std::ranges::any_of(state.layout.columns, [](const auto& column) {
    return column.kind == ColumnKind::number &&
           std::ranges::any_of(column.sample, [](double x) { return x > std::floor(x); });
  });
  while (state.line_number + 1 < state.layout.first_row_line) state.next_line();
}

TableReader::~TableReader() = default;

bool TableReader::next() {
  State& state = *state_;
  while (const std::optional<std::string_view> line = state.next_line()) {
    state.row.split(*line, state.layout.dialect);
    if (state.row.all_numbers && state.row.size() == state.layout.columns.size()) return true;
    if (state.accept_unusual(*line)) return true;
  }
  return false;
}

const TableLayout& TableReader::layout() const { return state_->layout; }

std::span<const double> TableReader::values() const {
  return std::span(state_->row.values).first(state_->layout.columns.size());
}

std::string_view TableReader::text(std::size_t column) const {
  return unquoted(state_->row.texts[column]);
}

std::optional<Stamp> TableReader::stamp(const TimeColumn& time) const {
  return stamp_of(state_->row, time, state_->layout, state_->line_number);
}

double TableReader::seconds(const TimeColumn& time) const {
  const std::vector<double>& values = state_->row.values;
  if (time.nanoseconds) return values[time.column] + values[*time.nanoseconds] * 1e-9;
  return values[time.column] / powers_of_ten<double>[9 - static_cast<int>(time.unit)];
}

std::size_t TableReader::line_number() const { return state_->line_number; }

std::size_t TableReader::source_offset() const { return state_->source_offset; }

double TableReader::progress() const { return state_->file.progress(); }

std::size_t TableReader::expected_rows() const {
  const std::span rows = std::span(state_->head).subspan(state_->layout.first_row_line - 1);
  std::size_t bytes = 0;
  for (const std::string& line : rows) bytes += line.size() + 1;
  std::error_code no_size;
  const std::uintmax_t size = std::filesystem::file_size(state_->layout.path, no_size);
  if (no_size) return rows.size();
  const std::size_t row_bytes = std::max(bytes / rows.size(), 2 * state_->layout.columns.size());
  return size / row_bytes * 9 / 8 + 1;
}

}  // namespace trajudge::io
