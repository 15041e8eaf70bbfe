#include "trajudge/report/table.hpp"

#include <algorithm>

#include "trajudge/report/text.hpp"

namespace trajudge::report {

void Table::add_row(std::vector<std::string> cells) {
  cells.resize(columns_.size());
  rows_.push_back(std::move(cells));
}

std::string Table::text() const {
  std::vector<std::string> headings;
  headings.reserve(columns_.size());
  for (const Column& column : columns_) headings.push_back(column.heading);
  std::vector<std::vector<std::string>> rows = rows_;
  if (!std::ranges::all_of(headings, &std::string::empty)) rows.insert(rows.begin(), headings);

  std::vector<std::size_t> widths(columns_.size());
  for (std::vector<std::string>& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      row[i] = printable(row[i]);
      widths[i] = std::max(widths[i], display_width(row[i]));
    }
  }

  for (std::size_t i = 0; i < widths.size(); ++i) {
    if (std::ranges::all_of(rows_, [i](const auto& row) { return row[i].empty(); })) widths[i] = 0;
  }

  std::string text;
  for (const std::vector<std::string>& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      if (widths[i] == 0) continue;
      const std::string padding(widths[i] - display_width(row[i]), ' ');
      text += "  ";
      text += columns_[i].align == Align::left ? row[i] + padding : padding + row[i];
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

}  // namespace trajudge::report
