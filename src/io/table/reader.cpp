#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <system_error>

#include "io/table/fields.hpp"
#include "io/table/layout.hpp"
#include "io/table/plain_rows.hpp"
#include "io/table/stamps.hpp"
#include "trajudge/base/error.hpp"
#include "trajudge/base/text.hpp"
#include "trajudge/io/input_file.hpp"
#include "trajudge/io/table.hpp"

namespace trajudge::io {
namespace {

/// The layout is worked out from this many lines, comments and blank ones aside.
constexpr std::size_t sampled_lines = 100;

/// With those. Each is kept, in many times the memory of a line break.
constexpr std::size_t max_head_lines = 1'000'000;

constexpr std::size_t max_line_bytes = 16 * mebibyte;

/// A run of plain rows with this many fields in all stays in the first-level cache.
constexpr std::size_t fields_per_run = 192;

static_assert(LineReader::padding >= PlainRows::margin);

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
  PlainRows run{};
  std::size_t taken = 0;      ///< Of the rows of `run`.
  std::size_t run_limit = 0;  ///< Grows while runs are whole, so little is read in vain.
  Fields current{};

  void read_head() {
    for (std::size_t sampled = 0; sampled < sampled_lines && head.size() < max_head_lines;) {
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

  void count_line(std::string_view line, std::string_view ending) {
    ++line_number;
    if (!source) return;
    source_offset = source->size();
    source->append(line).append(ending);
  }

  std::optional<std::string_view> next_line() {
    const auto line = line_number < head.size() ? std::optional<std::string_view>(head[line_number])
                                                : file.next();
    if (line) count_line(*line, line_break);
    return line;
  }

  bool read_run() {
    if (run_limit == 0 || line_number < head.size()) return false;
    const std::size_t width = layout.columns.size();
    run.read(file.unread(), layout.dialect, width, run_limit);
    taken = 0;
    run_limit = run.rows < run_limit ? 0 : std::min(2 * run_limit, fields_per_run / width + 1);
    file.skip(static_cast<std::size_t>(run.starts[run.rows] - run.starts[0]), run.rows);
    return run.rows > 0;
  }

  bool read_any_row() {
    while (const std::optional<std::string_view> line = next_line()) {
      row.split(without_returns(*line), layout.dialect);
      const bool plain = row.all_numbers && row.size() == layout.columns.size();
      if (!plain && !accept_unusual(*line)) continue;
      run_limit = plain ? 1 : 0;
      current = row.fields();
      return true;
    }
    return false;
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
      row.split(without_returns(line), layout.dialect);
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
    if (stray && is_formatted_number(row.texts[*stray])) {
      throw Error(
          fmt::format("{}: field {} is '{:.40}'; write plain numbers such as -1234.5, "
                      "without thousands separators or brackets",
                      place, *stray + 1, row.texts[*stray]));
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
  if (state.taken == state.run.rows && !state.read_run()) return state.read_any_row();
  state.count_line(state.run.line(state.taken), {});
  state.current = state.run.fields(state.taken++);
  return true;
}

const TableLayout& TableReader::layout() const { return state_->layout; }

std::span<const double> TableReader::values() const {
  return {state_->current.values, state_->layout.columns.size()};
}

std::string_view TableReader::text(std::size_t column) const {
  return unquoted(state_->current.texts[column]);
}

Stamp TableReader::present_stamp(const TimeColumn& time) const {
  return stamp_of(state_->current, time, state_->layout, state_->line_number);
}

double TableReader::seconds(const TimeColumn& time) const {
  return seconds_of(state_->current, time);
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
