#pragma once

#include <cmath>
#include <cstddef>
#include <optional>
#include <string_view>

#include "io/table/fields.hpp"
#include "trajudge/base/error.hpp"
#include "trajudge/io/table.hpp"

namespace trajudge::io {

struct Date {
  Stamp stamp{};           ///< From 1970 in UTC; from midnight if it is only a time of day.
  bool ambiguous = false;  ///< As 03/04/2024, where day and month could be swapped.
};

/// Year-month-day, day.month.year or either order with slashes; a time of day; or both, with an
/// optional zone.
std::optional<Date> parse_date(std::string_view text);

inline bool fits_a_stamp(double value, TimeUnit unit) {
  constexpr double limit = 4.6e18;  // ns; differences of stamps must still fit
  return std::abs(value) * powers_of_ten<double>[static_cast<int>(unit)] <= limit;
}

/// For a field with a date or a finite number in any form. Throws Error for a bad one.
Stamp stamp_from_text(const Fields& row, std::size_t column, TimeUnit unit,
                      const TableLayout& layout, std::size_t line);

/// A row's stamp in floating point; not finite if it is missing.
inline double seconds_of(const Fields& row, const TimeColumn& time) {
  const double value = row.values[time.column];
  if (time.nanoseconds) return value + row.values[*time.nanoseconds] * 1e-9;
  if (time.unit == TimeUnit::s) return value;
  return value / powers_of_ten<double>[9 - static_cast<int>(time.unit)];
}

/// The exact stamp of a row at `line`, which must have one. Throws Error for a bad one.
inline Stamp stamp_of(const Fields& row, const TimeColumn& time, const TableLayout& layout,
                      std::size_t line) {
  const auto exact = [&](std::size_t column, TimeUnit unit) {
    const double value = row.values[column];
    if (row.digits == nullptr || !fits_a_stamp(value, unit)) {
      return stamp_from_text(row, column, unit, layout, line);
    }
    const Stamp size(row.digits[column].rounded(static_cast<int>(unit)));
    return value < 0 ? -size : size;
  };
  const Stamp whole = exact(time.column, time.unit);
  if (!time.nanoseconds) return whole;
  const Stamp sum = whole + exact(*time.nanoseconds, TimeUnit::ns);
  if (fits_a_stamp(static_cast<double>(sum.count()), TimeUnit::ns)) return sum;
  throw Error(layout.place(line) + ": the seconds and nanoseconds add up to a stamp out of range");
}

}  // namespace trajudge::io
