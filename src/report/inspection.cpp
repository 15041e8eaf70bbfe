#include "trajudge/report/inspection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "trajudge/io/json_writer.hpp"
#include "trajudge/report/text.hpp"

namespace trajudge::report {
namespace {

constexpr std::size_t rows_on_a_screen = 20;
constexpr std::size_t rows_on_a_page = 1000;
constexpr std::array severities{Severity::problem, Severity::failure, Severity::warning,
                                Severity::note};

std::string name_of(Severity severity) {
  constexpr std::array names{"problem", "failure", "warning", "note"};
  return names.at(static_cast<std::size_t>(severity));
}

std::size_t count_of(const Inspection& inspection, Severity severity) {
  return static_cast<std::size_t>(
      std::ranges::count(inspection.findings, severity, &Remark::severity));
}

/// A word that a terminal cannot show as it is gets $'...', in which the shell resolves escapes.
std::string command_line(const Words& words) {
  std::string line;
  for (const std::string& word : words) {
    if (!line.empty()) line += ' ';
    if (printable(word) == word) {
      line += shell_word(word);
      continue;
    }
    line += "$'";
    for (const unsigned char byte : word) {
      const bool plain = byte >= ' ' && byte <= '~' && byte != '\\' && byte != '\'';
      line += plain ? std::string(1, static_cast<char>(byte)) : fmt::format("\\{:03o}", byte);
    }
    line += '\'';
  }
  return line;
}

std::string cell_text(const Inventory::Cell& cell) {
  if (const auto* text = std::get_if<std::string>(&cell)) return *text;
  if (const auto* count = std::get_if<std::size_t>(&cell)) return std::to_string(*count);
  const auto& number = std::get<std::optional<double>>(cell);
  if (!number || std::isnan(*number)) return "";
  const bool large = std::abs(*number) >= 1000 && std::abs(*number) < 1e19;
  return large ? fmt::format("{:.1f}", *number) : fmt::format("{:.4g}", *number);
}

Table table_of(const Inventory& inventory, std::size_t most_rows) {
  std::vector<Column> columns;
  for (const Inventory::Cell& cell : inventory.rows.front()) {
    columns.push_back({inventory.headings.at(columns.size()),
                       std::holds_alternative<std::string>(cell) ? Align::left : Align::right});
  }
  Table table(std::move(columns));
  for (const auto& row :
       std::span(inventory.rows).first(std::min(inventory.rows.size(), most_rows))) {
    std::vector<std::string> cells(row.size());
    std::ranges::transform(row, cells.begin(), cell_text);
    table.add_row(std::move(cells));
  }
  return table;
}

std::string title_of(const Inventory& inventory) {
  std::string title = inventory.name;
  title.front() = static_cast<char>(std::toupper(title.front()));
  return title;
}

/// Such as "1 problem, 2 warnings".
std::string tally(const Inspection& inspection) {
  std::vector<std::string> counts;
  for (const Severity severity : std::span(severities).first<3>()) {
    const std::size_t count = count_of(inspection, severity);
    if (count > 0) counts.push_back(counted(count, name_of(severity)));
  }
  return counts.empty() ? "nothing wrong" : fmt::format("{}", fmt::join(counts, ", "));
}

/// Findings in a row that have the same command share it.
std::string findings_text(std::span<const Remark> findings) {
  std::string text;
  for (std::size_t i = 0; i < findings.size(); ++i) {
    const Remark& finding = findings[i];
    text += fmt::format("  {:<7}  {}\n", name_of(finding.severity), printable(finding.text));
    if (i + 1 == findings.size() || findings[i + 1].command != finding.command) {
      text += fmt::format("           $ {}\n", command_line(finding.command));
    }
  }
  return text;
}

void write_inventory(io::JsonWriter& json, const Inventory& inventory) {
  std::vector<std::string> keys;
  for (const std::string& heading : inventory.headings) {
    keys.push_back(heading.substr(0, heading.find(',')));
    std::ranges::replace(keys.back(), ' ', '_');
  }
  json.key(inventory.name).begin_array();
  for (const auto& row : inventory.rows) {
    json.begin_object();
    for (std::size_t i = 0; i < row.size(); ++i) {
      std::visit([&](const auto& value) { json.field(keys.at(i), value); }, row[i]);
    }
    json.end_object();
  }
  json.end_array();
}

}  // namespace

std::string inspection_text(const Inspection& inspection, bool in_full) {
  std::string text = printable(inspection.file + ": " + inspection.summary) + '\n';
  for (const Inventory& inventory : inspection.contents) {
    const std::size_t rows = inventory.rows.size();
    if (rows == 0 || (inventory.detail && !in_full)) continue;
    const std::size_t shown = in_full ? rows : std::min(rows, rows_on_a_screen);
    text += fmt::format("\n{}\n{}", title_of(inventory), table_of(inventory, shown).text());
    if (shown < rows) text += fmt::format("  and {} more; --all lists them\n", rows - shown);
  }
  return text + fmt::format("\nFound {}.\n", tally(inspection)) +
         findings_text(inspection.findings);
}

std::string inspection_json(const Inspection& inspection, bool timing) {
  io::JsonWriter json;
  json.begin_object().field("file", inspection.file).field("kind", inspection.kind);
  json.field("summary", inspection.summary).key("contents").begin_object();
  for (const Inventory& inventory : inspection.contents) write_inventory(json, inventory);
  json.end_object().key("findings").begin_array();
  for (const Remark& finding : inspection.findings) {
    json.begin_object().field("severity", name_of(finding.severity)).field("part", finding.part);
    json.field("text", finding.text).field("command", command_line(finding.command));
    json.key("arguments").begin_array();
    for (const std::string& word : finding.command) json.value(word);
    json.end_array().end_object();
  }
  json.end_array();
  if (timing) json.field("compute_us", inspection.compute_us);
  return std::string(json.end_object().end_line().text());
}

Page inspection_page(Inspection inspection) {
  Section overview;
  overview.title = "Findings and contents";
  Listing findings{.title = "Findings, the worst first",
                   .columns = {{"severity"}, {"finding"}, {"for a closer look"}}};
  for (const Remark& finding : inspection.findings) {
    findings.rows.push_back(
        {{name_of(finding.severity), finding.text, command_line(finding.command)}});
  }
  if (!findings.rows.empty()) overview.views.emplace_back(std::move(findings));
  for (const Inventory& inventory : inspection.contents) {
    if (inventory.rows.empty()) continue;
    Listing listing = listing_of(title_of(inventory), table_of(inventory, rows_on_a_page));
    if (inventory.rows.size() > rows_on_a_page) {
      listing.footnote = fmt::format("The first {} of {}.", rows_on_a_page, inventory.rows.size());
    }
    overview.views.emplace_back(std::move(listing));
  }

  Page page{
      .title = "Inspection of " + inspection.file,
      .conclusion = fmt::format("This is {}. Found {}.", inspection.summary, tally(inspection)),
      .sections = std::move(inspection.sections)};
  page.sections.insert(page.sections.begin(), std::move(overview));
  return page;
}

Figures inspection_figures(const Inspection& inspection) {
  Figures figures;
  for (const Severity severity : std::span(severities).first<3>()) {
    figures.push_back(
        {name_of(severity) + 's', static_cast<double>(count_of(inspection, severity))});
  }
  return figures;
}

}  // namespace trajudge::report
