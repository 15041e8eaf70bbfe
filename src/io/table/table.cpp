#include "trajudge/io/table.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "io/table/fields.hpp"
#include "io/table/plain_rows.hpp"
#include "io/table/stamps.hpp"
#include "trajudge/base/error.hpp"
#include "trajudge/io/input_file.hpp"

namespace trajudge::io {
namespace {

constexpr std::string_view utf8_mark = "\xEF\xBB\xBF";

void append_number(std::string& text, double value, TableDialect dialect) {
  std::array<char, 32> digits{};
  char* const end = fmt::format_to(digits.data(), FMT_COMPILE("{}"), value);
  if (dialect.decimal_mark != '.') std::replace(digits.data(), end, '.', dialect.decimal_mark);
  const bool quoted = dialect.decimal_mark == dialect.separator;
  if (quoted) text += '"';
  text.append(digits.data(), static_cast<std::size_t>(end - digits.data()));
  if (quoted) text += '"';
}

}  // namespace

Table::Table(const std::filesystem::path& path, Warnings& warnings) {
  if (read_first_bytes(path, utf8_mark.size()) == utf8_mark) source_ = utf8_mark;
  std::error_code no_size;
  if (const auto size = std::filesystem::file_size(path, no_size); !no_size) {
    source_.reserve(size + 2);
  }
  TableReader reader(path, warnings, &source_);
  columns_.resize(reader.layout().columns.size());
  const std::size_t expected_rows = reader.expected_rows();
  for (std::vector<double>& column : columns_) column.reserve(expected_rows);
  while (reader.next()) {
    const std::span<const double> values = reader.values();
    for (std::size_t i = 0; i < values.size(); ++i) columns_[i].push_back(values[i]);
    line_numbers_.push_back(reader.line_number());
    offsets_.push_back(reader.source_offset());
  }
  layout_ = reader.layout();
}

std::string_view Table::line_of(std::size_t row) const {
  const std::string_view rest = std::string_view(source_).substr(offsets_[row]);
  return without_returns(rest.substr(0, rest.find('\n')));
}

std::vector<Stamp> Table::stamps(const TimeColumn& time) const {
  std::vector<Stamp> stamps;
  stamps.reserve(rows());
  SplitLine split;
  const std::size_t needed = std::max(time.column, time.nanoseconds.value_or(0)) + 1;
  for (std::size_t row = 0; row < rows(); ++row) {
    split.split(line_of(row), layout_.dialect, needed);
    if (!std::isfinite(seconds_of(split.fields(), time))) {
      throw Error(fmt::format("{}: the row has no time; add it or remove the row",
                              layout_.place(line_numbers_[row])));
    }
    stamps.push_back(stamp_of(split.fields(), time, layout_, line_numbers_[row]));
  }
  return stamps;
}

void Table::write(OutputFile& file, std::span<const ColumnReplacement> replacements) const {
  std::vector<ColumnReplacement> sorted(replacements.begin(), replacements.end());
  std::ranges::sort(sorted, {}, &ColumnReplacement::column);
  SplitLine split;
  PlainRows plain;
  std::string text;
  const char* copied = source_.data();
  for (std::size_t row = 0; row < rows(); ++row) {
    const std::size_t end = row + 1 < rows() ? offsets_[row + 1] : source_.size();
    const bool padded =
        offsets_[row] >= PlainRows::margin && end + PlainRows::margin <= source_.size();
    plain.read(std::string_view(source_).substr(offsets_[row], end - offsets_[row]),
               layout_.dialect, columns_.size(), padded ? 1 : 0);
    if (plain.rows == 0) split.split(line_of(row), layout_.dialect);
    const Fields fields = plain.rows == 0 ? split.fields() : plain.fields(0);
    for (const auto& [column, values] : sorted) {
      const double old = columns_[column][row];
      if (values[row] == old || (std::isnan(values[row]) && std::isnan(old))) continue;
      const std::string_view field = fields.texts[column];
      text.append(copied, static_cast<std::size_t>(field.data() - copied));
      append_number(text, values[row], layout_.dialect);
      copied = field.end();
    }
    if (text.size() > mebibyte / 16) {
      file.write(text);
      text.clear();
    }
  }
  file.write(text);
  file.write({copied, source_.data() + source_.size()});
}

}  // namespace trajudge::io
