#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "io/table/fields.hpp"
#include "trajudge/io/table.hpp"

namespace trajudge::io {

struct Date {
  Stamp stamp{};           ///< From 1970 in UTC; from midnight if it is only a time of day.
  bool ambiguous = false;  ///< As 03/04/2024, where day and month could be swapped.
};

/// Year-month-day, day.month.year or either order with slashes; a time of day; or both, with an
/// optional zone.
std::optional<Date> parse_date(std::string_view text);

/// The exact stamp of a row at `line`; empty if it is missing. Throws Error for a bad one.
std::optional<Stamp> stamp_of(const SplitLine& row, const TimeColumn& time,
                              const TableLayout& layout, std::size_t line);

}  // namespace trajudge::io
