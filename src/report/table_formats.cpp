#include <fmt/format.h>

#include <string_view>

#include "trajudge/report/table.hpp"
#include "trajudge/report/text.hpp"

namespace trajudge::report {
namespace {

bool is_one_of(char c, std::string_view set) { return set.find(c) != std::string_view::npos; }

std::string csv_cell(std::string text, Align align) {
  // A spreadsheet would run it as a formula.
  if (align == Align::left && !text.empty() && is_one_of(text.front(), "=+-@")) text = "'" + text;
  if (text.find_first_of(",;\"") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

std::string markdown_cell(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (is_one_of(c, "\\`*_[]<>|&~$")) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

std::string latex_cell(std::string_view text) {
  // After the end of a row, [ and * would belong to that command.
  std::string escaped = text.starts_with('[') || text.starts_with('*') ? "{}" : "";
  for (const char c : text) {
    if (is_one_of(c, "\\^~<>|")) {
      escaped += fmt::format("\\texttt{{\\char{}}}", static_cast<int>(c));
      continue;
    }
    if (is_one_of(c, "&%$#_{}")) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

}  // namespace

std::string Table::formatted(TableFormat format) const {
  if (format == TableFormat::text) return text();
  const auto line = [&](std::vector<std::string> cells) {
    for (std::size_t i = 0; i < cells.size(); ++i) {
      cells[i] = printable(cells[i]);
      if (format == TableFormat::csv) cells[i] = csv_cell(cells[i], columns_[i].align);
      if (format == TableFormat::markdown) cells[i] = markdown_cell(cells[i]);
      if (format == TableFormat::latex) cells[i] = latex_cell(cells[i]);
    }
    if (format == TableFormat::csv) return fmt::format("{}\n", fmt::join(cells, ","));
    if (format == TableFormat::markdown) return fmt::format("| {} |\n", fmt::join(cells, " | "));
    return fmt::format("{} \\\\\n", fmt::join(cells, " & "));
  };
  std::vector<std::string> headings;
  headings.reserve(columns_.size());
  std::string markdown_rule = "|";
  std::string latex_columns;
  for (const Column& column : columns_) {
    headings.push_back(column.heading);
    markdown_rule += column.align == Align::left ? " --- |" : " ---: |";
    latex_columns += column.align == Align::left ? 'l' : 'r';
  }
  std::string body;
  for (const std::vector<std::string>& row : rows_) body += line(row);
  if (format == TableFormat::csv) return line(headings) + body;
  if (format == TableFormat::markdown) return line(headings) + markdown_rule + '\n' + body;
  return fmt::format("\\begin{{tabular}}{{{}}}\n\\hline\n{}\\hline\n{}\\hline\n\\end{{tabular}}\n",
                     latex_columns, line(headings), body);
}

}  // namespace trajudge::report
