#include "io/table/stamps.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdint>

#include "io/numbers.hpp"
#include "trajudge/base/error.hpp"

namespace trajudge::io {
namespace {

namespace chrono = std::chrono;

/// A decimal number times 10^`power`, rounded to an integer, which must fit.
std::int64_t scaled_decimal(std::string_view text, int power) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  const auto* const exponent =
      text.begin() + std::min({text.find('e'), text.find('E'), text.size()});
  const std::string_view mantissa(text.begin(), exponent);
  // The number of digits that end up before the decimal mark.
  std::int64_t wanted = power + (std::ranges::find_if_not(mantissa, is_digit) - mantissa.begin());
  if (exponent != text.end()) {
    const auto shift = parse_number<std::int16_t>({exponent + 1, text.end()});
    if (!shift) return 0;
    wanted += *shift;
  }
  std::int64_t result = 0;
  for (const char c : mantissa) {
    if (!is_digit(c)) continue;
    if (wanted <= 0) {
      result += wanted == 0 && c >= '5' ? 1 : 0;
      break;
    }
    result = result * 10 + (c - '0');
    --wanted;
  }
  for (; wanted > 0 && result != 0; --wanted) result *= 10;
  return negative ? -result : result;
}

/// Reads a date from left to right.
struct Scanner {
  std::string_view rest;
  bool failed = false;

  bool skip(std::string_view token) {
    if (!rest.starts_with(token)) return false;
    rest.remove_prefix(token.size());
    return true;
  }

  std::size_t digits() const {
    return static_cast<std::size_t>(std::ranges::find_if_not(rest, is_digit) - rest.begin());
  }

  int integer(std::size_t max_digits) {
    const std::size_t count = std::min(digits(), max_digits);
    const std::optional<int> value = parse_number<int>(rest.substr(0, count));
    failed = failed || !value;
    rest.remove_prefix(count);
    return value.value_or(0);
  }
};

Date read_day(Scanner& in) {
  const bool year_first = in.digits() == 4;
  int day = in.integer(4);
  const std::string_view mark = in.rest.substr(0, 1);
  in.failed |= mark != "-" && mark != "/" && mark != ".";
  in.skip(mark);
  int month = in.integer(2);
  in.failed |= !in.skip(mark);
  int year = in.integer(4);
  if (year_first) std::swap(year, day);
  const bool either_order = !year_first && mark != ".";
  if (either_order && month > 12) std::swap(day, month);
  const chrono::year_month_day date{chrono::year(year), chrono::month(static_cast<unsigned>(month)),
                                    chrono::day(static_cast<unsigned>(day))};
  in.failed |= year < 1900 || year > 2114 || day > 31 || !date.ok();
  if (in.failed) return {};
  return {chrono::sys_days(date).time_since_epoch(),
          either_order && day <= 12 && month <= 12 && day != month};
}

Stamp read_time_of_day(Scanner& in) {
  int hour = in.integer(2);
  in.failed |= !in.skip(":");
  Stamp time = chrono::minutes(in.integer(2));
  if (in.skip(":")) time += chrono::seconds(in.integer(2));
  const char* const mark = in.rest.begin();
  if (in.skip(".") || in.skip(",")) {
    in.rest.remove_prefix(in.digits());
    time += Stamp(scaled_decimal({mark, in.rest.begin()}, 9));
  }
  in.skip(" ");
  if (in.skip("AM") || in.skip("am")) hour %= 12;
  if (in.skip("PM") || in.skip("pm")) hour = hour % 12 + 12;
  return time + chrono::hours(hour);
}

/// How far the zone is ahead of UTC.
Stamp read_zone(Scanner& in) {
  if (in.skip("Z") || in.skip("UTC")) return {};
  const bool west = in.skip("-");
  if (!west && !in.skip("+")) return {};
  Stamp offset = chrono::hours(in.integer(2));
  if (in.skip(":") || in.digits() > 0) offset += chrono::minutes(in.integer(2));
  return west ? -offset : offset;
}

}  // namespace

std::optional<Date> parse_date(std::string_view text) {
  Scanner in{text};
  if (in.digits() == 0) return std::nullopt;
  Date date;
  const bool has_day = !text.substr(in.digits()).starts_with(':');
  if (has_day) date = read_day(in);
  if (!has_day || in.skip("T") || in.skip(" ") || in.skip("_") || in.skip("/")) {
    date.stamp += read_time_of_day(in);
    date.stamp -= read_zone(in);
  }
  if (in.failed || !in.rest.empty()) return std::nullopt;
  return date;
}

Stamp stamp_from_text(const Fields& row, std::size_t column, TimeUnit unit,
                      const TableLayout& layout, std::size_t line) {
  const std::string_view text = unquoted(row.texts[column]);
  if (row.kinds != nullptr && row.kinds[column] == FieldKind::date) {
    const Date date = *parse_date(text.substr(text.starts_with('+') ? 1 : 0));
    if (!date.ambiguous) return date.stamp;
    throw Error(fmt::format(
        "{}: in '{}' day and month could be either way round; write dates as year-month-day",
        layout.place(line), text));
  }
  if (!fits_a_stamp(row.values[column], unit)) {
    throw Error(fmt::format("{}: the stamp {} is out of range; give its unit with --time_unit",
                            layout.place(line), text));
  }
  return Stamp(scaled_decimal(text, static_cast<int>(unit)));
}

}  // namespace trajudge::io
