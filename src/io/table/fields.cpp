#include "io/table/fields.hpp"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#include "io/table/stamps.hpp"
#include "trajudge/base/text.hpp"

namespace trajudge::io {
namespace {

constexpr double no_value = std::numeric_limits<double>::quiet_NaN();

bool is_padding(char c, char separator) { return c == ' ' || (c == '\t' && separator != '\t'); }

bool is_separator(char c, char separator) {
  return c == separator || (c == '\t' && separator == ' ');
}

/// Where the field at the start of `rest` ends, if it is more than a plain number.
[[gnu::noinline]] std::size_t field_length(std::string_view rest, char separator) {
  const auto separator_from = [&](std::size_t at) {
    while (at < rest.size() && !is_separator(rest[at], separator)) ++at;
    return at;
  };
  if (rest.starts_with('"')) {
    std::size_t quote = rest.find('"', 1);
    while (quote < rest.size() - 1 && rest[quote + 1] == '"') quote = rest.find('"', quote + 2);
    if (quote != std::string_view::npos) return separator_from(quote);
  }
  const std::size_t length = separator_from(0);
  if (separator != ' ' || length == rest.size()) return length;
  // A date keeps its time of day, and a name its unit.
  const std::size_t joined = separator_from(length + 1);
  const std::string_view next = rest.substr(length + 1, joined - length - 1);
  const bool is_unit = (next.starts_with('[') && next.ends_with(']')) ||
                       (next.starts_with('(') && next.ends_with(')'));
  return is_unit || (next.find(':') <= 2 && parse_date(rest.substr(0, joined))) ? joined : length;
}

/// What a spreadsheet writes for a formula that failed.
bool starts_with_cell_error(std::string_view text) {
  static constexpr std::array errors{"#N/A",  "#DIV/0!", "#VALUE!", "#REF!",
                                     "#NUM!", "#NAME?",  "#NULL!"};
  return std::ranges::any_of(errors, [&](const char* error) { return text.starts_with(error); });
}

bool means_missing(std::string_view text) {
  static constexpr std::array spellings{"na", "n/a", "#n/a", "null",     "none",      "-",
                                        "--", "?",   "<na>", "nan(ind)", "-nan(ind)", "nat"};
  return std::ranges::find(spellings, lower_case(text)) != spellings.end() ||
         starts_with_cell_error(text);
}

[[gnu::noinline]] std::pair<FieldKind, double> interpret(std::string_view field,
                                                         char decimal_mark) {
  std::string_view text = unquoted(field);
  if (text.empty()) return {FieldKind::blank, no_value};
  if (text.size() > 1 && text.starts_with('+') && text[1] != '-') text.remove_prefix(1);
  double value = 0;
  if (read_number(text.begin(), text.end(), decimal_mark, value) == text.end()) {
    return {FieldKind::number, value};
  }
  // Spreadsheets of the Nordic countries write a typographic minus.
  if (constexpr std::string_view minus = "−"; text.starts_with(minus)) {
    const std::string_view rest = text.substr(minus.size());
    if (!rest.empty() && read_number(rest.begin(), rest.end(), decimal_mark, value) == rest.end()) {
      return {FieldKind::number, -value};
    }
  }
  if (const std::optional<Date> date = parse_date(text)) {
    return {FieldKind::date, to_seconds(date->stamp)};
  }
  return {means_missing(text) ? FieldKind::missing : FieldKind::text, no_value};
}

}  // namespace

const char* read_number(const char* begin, const char* end, char decimal_mark, double& value) {
  const fast_float::parse_options options(fast_float::chars_format::general, decimal_mark);
  const auto [stop, error] = fast_float::from_chars_advanced(begin, end, value, options);
  // In "1, 2" the comma is no decimal mark.
  return error != std::errc{} || stop[-1] == ',' ? begin : stop;
}

void SplitLine::split(std::string_view line, TableDialect dialect, std::size_t at_most) {
  const char separator = dialect.separator;
  const char bare_mark = bare_mark_of(dialect);
  texts.clear();
  values.clear();
  kinds.clear();
  all_numbers = true;
  const char* const end = line.end();
  for (const char* at = line.begin();; ++at) {
    while (at != end && is_padding(*at, separator)) ++at;
    if (separator == ' ' && (at == end || (*at == '#' && !texts.empty()))) return;
    double value = 0;
    FieldKind kind = FieldKind::number;
    const char* stop = read_number(at, end, bare_mark, value);
    std::string_view text(at, stop);
    if (stop == at || (stop != end && !is_separator(*stop, separator))) [[unlikely]] {
      stop = at + field_length({at, end}, separator);
      text = trimmed({at, stop});
      if (text.empty()) text = {at, at};
      std::tie(kind, value) = interpret(text, dialect.decimal_mark);
      all_numbers = all_numbers && kind == FieldKind::number;
    }
    texts.emplace_back(text.data(), text.size());
    values.push_back(value);
    kinds.push_back(kind);
    if (stop == end || texts.size() == at_most) return;
    at = stop;
  }
}

std::size_t SplitLine::count(FieldKind kind) const {
  return static_cast<std::size_t>(std::ranges::count(kinds, kind));
}

std::size_t SplitLine::filled() const {
  std::size_t length = size();
  while (length > 0 && kinds[length - 1] == FieldKind::blank) --length;
  return length;
}

std::string_view unquoted(std::string_view field) {
  const bool quoted = field.size() >= 2 && field.front() == field.back() &&
                      (field.front() == '"' || field.front() == '\'');
  return quoted ? trimmed(field.substr(1, field.size() - 2)) : field;
}

bool is_formatted_number(std::string_view field) {
  std::string_view text = unquoted(field);
  const bool bracketed = text.starts_with('(') && text.ends_with(')');
  const bool signed_oddly = bracketed || text.ends_with('-');
  if (signed_oddly) text.remove_suffix(1);
  if (bracketed || text.starts_with('-')) text.remove_prefix(1);
  std::vector<std::size_t> digits{0};  // Of each group.
  for (; !text.empty(); text.remove_prefix(1)) {
    // Locales also group with a no-break space, a narrow one or a typographic apostrophe.
    char letter = text.front();
    for (const std::string_view mark : {"\u00A0", "\u202F", "\u2019"}) {
      if (!text.starts_with(mark)) continue;
      text.remove_prefix(mark.size() - 1);
      letter = ' ';
    }
    if (letter >= '0' && letter <= '9') {
      ++digits.back();
    } else if (digits.back() > 0 &&
               std::string_view(",.' ").find(letter) != std::string_view::npos) {
      digits.push_back(0);
    } else {
      return false;
    }
  }
  if (digits.size() < 3) return signed_oddly && digits.size() == 2 && digits.back() > 0;
  return digits.front() <= 3 &&
         std::all_of(digits.begin() + 1, digits.end() - 1, [](std::size_t n) { return n == 3; });
}

bool is_comment(std::string_view line) {
  while (line.starts_with(' ') || line.starts_with('\t')) line.remove_prefix(1);
  return (line.starts_with('#') && !starts_with_cell_error(line)) || line.starts_with('%') ||
         line.starts_with("//");
}

}  // namespace trajudge::io
