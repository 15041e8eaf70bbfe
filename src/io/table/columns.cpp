// Finding columns by name, and the column of time with its unit.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>

#include "trajudge/base/error.hpp"
#include "trajudge/base/text.hpp"
#include "trajudge/io/table.hpp"

namespace trajudge::io {
namespace {

struct UnitFacts {
  TimeUnit unit;
  double per_second;
  std::array<std::string_view, 6> names;  ///< The one for messages first.
};

constexpr std::array<UnitFacts, 4> time_units{{
    {TimeUnit::s, 1, {"seconds", "s", "sec", "secs", "second", "s"}},
    {TimeUnit::ms, 1e3, {"milliseconds", "ms", "msec", "msecs", "millis", "millisec"}},
    {TimeUnit::us, 1e6, {"microseconds", "us", "usec", "µs", "micros", "μs"}},
    {TimeUnit::ns, 1e9, {"nanoseconds", "ns", "nsec", "nsecs", "nanos", "nanosec"}},
}};

/// Best first: a message's own stamp comes before the time at which it was recorded.
constexpr std::array<std::string_view, 14> time_keys{
    "fieldheaderstamp", "headerstamp", "timestamp", "stamp",    "time",    "t",    "ts",
    "simtime",          "rostime",     "unixtime",  "datetime", "elapsed", "zeit", "elapsedtime"};

/// The unit in "time [ms]" or "time_ms".
std::optional<TimeUnit> unit_in_name(const TableColumn& column) {
  if (const auto unit = time_unit_named(column.unit())) return unit;
  if (column.name == "%time" || column.name == "field.header.stamp") return TimeUnit::ns;
  const std::string key = column.key();
  for (const std::string_view stem : time_keys) {
    if (!key.starts_with(stem) || key == "ts" || key == "times" || key == "timestamps") continue;
    if (const auto unit = time_unit_named(key.substr(stem.size()))) return unit;
  }
  return std::nullopt;
}

/// The unit in which the stamps are dates of our age, or else are a plausible step apart.
const UnitFacts& unit_of_values(const TableLayout& layout, std::size_t column) {
  std::vector<double> stamps;
  std::ranges::copy_if(layout.columns[column].sample, std::back_inserter(stamps),
                       [](double value) { return std::isfinite(value); });
  std::ranges::sort(stamps);
  stamps.erase(std::ranges::unique(stamps).begin(), stamps.end());
  if (stamps.empty()) return time_units.front();
  std::vector<double> steps;
  for (std::size_t i = 1; i < stamps.size(); ++i) steps.push_back(stamps[i] - stamps[i - 1]);
  std::ranges::sort(steps);
  const double step = steps.empty() ? 0 : steps[(steps.size() - 1) / 2];
  const double size = std::abs(stamps[stamps.size() / 2]);
  for (const UnitFacts& facts : time_units) {
    const double seconds = size / facts.per_second;
    if (seconds > 3e8 && seconds < 4.6e9 && step / facts.per_second < 3600) return facts;
  }
  if (step < 1000 && size < 4.6e9) return time_units.front();
  // As microseconds, these rows would be more than two seconds apart.
  if (step > 2e6) return time_units.back();
  throw Error(
      fmt::format("{}: stamps near {:.0f} that are {:g} apart could be in several units; "
                  "give --time_unit s, ms, us or ns",
                  layout.place(layout.first_row_line), size, step));
}

/// The columns STEMsec and STEMnsec, in any of their spellings.
std::optional<TimeColumn> find_split_stamp(const TableLayout& layout) {
  for (std::size_t column = 0; column < layout.columns.size(); ++column) {
    const std::string key = layout.columns[column].key();
    for (const std::string_view suffix : {"sec", "secs", "seconds"}) {
      if (!key.ends_with(suffix)) continue;
      const std::string stem = key.substr(0, key.size() - suffix.size());
      const auto fraction =
          layout.find({stem + "nsec", stem + "nsecs", stem + "nanosec", stem + "nanoseconds"});
      if (fraction) return TimeColumn{column, TimeUnit::s, fraction};
    }
  }
  return std::nullopt;
}

}  // namespace

std::string TableColumn::key() const {
  std::string key = lower_case(std::string_view(name).substr(0, name.find_first_of("[(")));
  // An index in brackets belongs to the name.
  if (const std::string inside = unit();
      inside.find_first_not_of("0123456789") == std::string::npos) {
    key += inside;
  }
  std::erase_if(key, [](unsigned char c) { return c < 0x80 && std::isalnum(c) == 0; });
  return key;
}

std::string TableColumn::unit() const {
  const std::size_t open = name.find_first_of("[(");
  if (open == std::string::npos) return {};
  return lower_case(trimmed(name.substr(open + 1, name.find_first_of("])", open) - open - 1)));
}

std::optional<std::size_t> TableLayout::find(std::string_view name) const {
  auto found = std::ranges::find(columns, name, &TableColumn::name);
  if (found == columns.end()) {
    found = std::ranges::find(columns, TableColumn{std::string(name)}.key(), &TableColumn::key);
  }
  if (found == columns.end() || !has_header) return std::nullopt;
  return static_cast<std::size_t>(found - columns.begin());
}

std::optional<std::size_t> TableLayout::find(std::initializer_list<std::string_view> names) const {
  for (const std::string_view name : names) {
    if (const auto column = find(name)) return column;
  }
  return std::nullopt;
}

std::string TableLayout::place(std::size_t line) const {
  return fmt::format("{}:{}", path.string(), line);
}

std::optional<TimeUnit> time_unit_named(std::string_view name) {
  for (const UnitFacts& facts : time_units) {
    if (std::ranges::find(facts.names, name) != facts.names.end()) return facts.unit;
  }
  return std::nullopt;
}

TimeColumn time_column_at(const TableLayout& layout, std::size_t column,
                          std::optional<TimeUnit> unit, Warnings& warnings) {
  const TableColumn& time = layout.columns[column];
  if (time.kind == ColumnKind::date) return {column};
  if (time.kind != ColumnKind::number) {
    throw Error(
        fmt::format("{}: column {} should hold stamps, but has neither numbers nor dates "
                    "such as 2024-03-01 12:00:00.5",
                    layout.place(layout.first_row_line), column + 1));
  }
  if (!unit) unit = unit_in_name(time);
  if (unit) return {column, *unit};
  const UnitFacts& facts = unit_of_values(layout, column);
  if (facts.unit != TimeUnit::s) {
    warnings.add(fmt::format("{}: assumed that the stamps are {}; --time_unit says otherwise",
                             layout.path.string(), facts.names.front()));
  }
  return {column, facts.unit};
}

std::optional<TimeColumn> find_time_column(const TableLayout& layout, std::optional<TimeUnit> unit,
                                           Warnings& warnings) {
  if (const auto split = find_split_stamp(layout)) return split;
  const auto first_where = [&](const auto& wanted) -> std::optional<TimeColumn> {
    const auto found = std::ranges::find_if(layout.columns, wanted);
    if (found == layout.columns.end()) return std::nullopt;
    const auto column = static_cast<std::size_t>(found - layout.columns.begin());
    return time_column_at(layout, column, unit, warnings);
  };
  for (const std::string_view stem : time_keys) {
    const auto time = first_where([&](const TableColumn& column) {
      const std::string key = column.key();
      return column.kind != ColumnKind::empty && key.starts_with(stem) &&
             (key == stem || time_unit_named(key.substr(stem.size())));
    });
    if (time) return time;
  }
  return first_where([](const TableColumn& column) {
    const std::string key = column.key();
    return column.kind == ColumnKind::date || key == "sec" || key == "secs" || key == "seconds";
  });
}

}  // namespace trajudge::io
