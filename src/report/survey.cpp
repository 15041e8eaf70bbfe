#include "trajudge/report/survey.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "report/pages/parts.hpp"
#include "trajudge/io/json_writer.hpp"
#include "trajudge/report/text.hpp"

namespace trajudge::report {
namespace {

std::string cell_of(double value) {
  if (std::isnan(value)) return "-";
  return value == std::round(value) || std::abs(value) >= 1000 ? fmt::format("{:.0f}", value)
                                                               : fmt::format("{:.4g}", value);
}

std::size_t count_failed(std::span<const LogRow> rows) {
  return std::ranges::count_if(rows, [](const LogRow& row) { return row.error.has_value(); });
}

/// The keys of the figures: those that are 0 in every log, and the others.
struct Keys {
  explicit Keys(std::span<const LogRow> rows) {
    const Figures all = survey_figures(rows);
    for (const std::string& key : keys_of(all)) {
      const auto tells = [&](const Figure& figure) {
        return figure.key == key && figure.value != 0;
      };
      (std::ranges::any_of(all, tells) ? shown : zero).push_back(key);
    }
  }

  std::vector<std::string> shown;
  std::vector<std::string> zero;
};

Table table_of(std::span<const LogRow> rows, const Keys& keys, bool with_causes) {
  std::vector<Column> columns{{"log"}};
  for (const std::string& key : keys.shown) columns.push_back({key, Align::right});
  columns.push_back({""});
  Table table(std::move(columns));
  for (const LogRow& row : rows) {
    std::vector<std::string> cells{row.log};
    for (const std::string& key : keys.shown) {
      const auto figure = std::ranges::find(row.figures, key, &Figure::key);
      cells.push_back(figure == row.figures.end() ? "" : cell_of(figure->value));
    }
    if (row.error) cells.push_back(with_causes ? *row.error : "failed");
    table.add_row(std::move(cells));
  }
  return table;
}

std::string conclusion(std::span<const LogRow> rows, const Keys& keys) {
  const std::size_t failed = count_failed(rows);
  std::string trouble;
  for (const std::string_view key :
       {"unsafe", "unchecked", "no_candidate", "riskier", "episodes"}) {
    const auto count = std::ranges::count_if(rows, [&](const LogRow& row) {
      const auto figure = std::ranges::find(row.figures, key, &Figure::key);
      return figure != row.figures.end() && figure->value > 0;
    });
    if (count > 0) trouble += fmt::format(" In {}, {} is above 0.", counted(count, "log"), key);
  }
  return fmt::format(
      "{}{}.{}{}", counted(rows.size(), "log"),
      failed == 0 ? "" : fmt::format(", of which {} failed", failed), trouble,
      keys.zero.empty() ? "" : fmt::format(" Always 0: {}.", fmt::join(keys.zero, ", ")));
}

}  // namespace

std::string survey_text(std::span<const LogRow> rows) {
  const Keys keys(rows);
  return fmt::format("{}\n{}\n", table_of(rows, keys, false).text(), conclusion(rows, keys));
}

std::string survey_json(std::span<const LogRow> rows, bool timing) {
  io::JsonWriter json;
  for (const LogRow& row : rows) {
    json.begin_object().field("log", row.log);
    if (row.error) {
      json.field("error", *row.error);
    } else {
      json.key("summary").begin_object();
      for (const Figure& figure : row.figures) json.field(figure.key, figure.value);
      json.end_object();
      if (timing) json.field("compute_us", 1e6 * to_seconds(row.compute_time));
    }
    json.end_object().end_line();
  }
  return std::string(json.text());
}

Section survey_section(const std::string& job, std::span<const LogRow> rows) {
  const Keys keys(rows);
  return {
      .title = fmt::format("{} of {}", job, counted(rows.size(), "log")),
      .conclusion = conclusion(rows, keys),
      .facts = {{"Logs", fmt::to_string(rows.size())}, trouble_count("Failed", count_failed(rows))},
      .views = {listing_of("Logs", table_of(rows, keys, true))}};
}

Figures survey_figures(std::span<const LogRow> rows) {
  Figures all;
  for (const LogRow& row : rows) all.insert(all.end(), row.figures.begin(), row.figures.end());
  return all;
}

}  // namespace trajudge::report
