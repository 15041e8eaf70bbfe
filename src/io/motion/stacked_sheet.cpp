// Poses as 4×4 matrices, each on four lines.
#include <algorithm>
#include <array>
#include <utility>

#include "io/motion/sheet.hpp"
#include "trajudge/base/error.hpp"

namespace trajudge::io {
namespace {

constexpr std::size_t side = 4;

/// Shows each four lines as one row of 16 numbers.
class StackedSheet final : public Sheet {
 public:
  explicit StackedSheet(std::unique_ptr<Sheet> lines)
      : lines_(std::move(lines)), layout_{lines_->layout().path, lines_->layout().dialect} {
    if (lines_->rows() % side != 0) {
      throw Error(lines_->place(lines_->rows() - 1) + ": the last 4×4 matrix lacks a line");
    }
    layout_.columns.resize(columns_.size(), {.kind = ColumnKind::number});
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      const std::span<const double> values = lines_->column(i % side);
      for (std::size_t line = i / side; line < values.size(); line += side) {
        columns_[i].push_back(values[line]);
      }
    }
  }

  const TableLayout& layout() const override { return layout_; }
  std::size_t rows() const override { return columns_.front().size(); }
  std::span<const double> column(std::size_t index) const override { return columns_[index]; }
  std::string place(std::size_t row) const override { return lines_->place(row * side); }

  void write(const std::filesystem::path& path,
             std::span<const ColumnReplacement> replacements) const override {
    std::array<std::vector<double>, side> columns;
    std::array<ColumnReplacement, side> all;
    for (std::size_t i = 0; i < side; ++i) {
      columns[i].assign(lines_->column(i).begin(), lines_->column(i).end());
      all[i] = {i, columns[i]};
    }
    for (const auto& [index, values] : replacements) {
      for (std::size_t row = 0; row < values.size(); ++row) {
        columns[index % side][row * side + index / side] = values[row];
      }
    }
    lines_->write(path, all);
  }

 private:
  std::unique_ptr<Sheet> lines_;
  TableLayout layout_;
  std::array<std::vector<double>, side * side> columns_;
};

/// Each fourth line is 0 0 0 1, and the first is not.
bool is_stacked(const Sheet& sheet) {
  if (sheet.layout().columns.size() != side || sheet.rows() < side) return false;
  const auto ends_a_matrix = [&](std::size_t line) {
    return sheet.column(0)[line] == 0 && sheet.column(1)[line] == 0 && sheet.column(2)[line] == 0 &&
           sheet.column(3)[line] == 1;
  };
  const auto numeric = [](const TableColumn& column) { return column.kind == ColumnKind::number; };
  if (!std::ranges::all_of(sheet.layout().columns, numeric)) return false;
  return ends_a_matrix(side - 1) && !ends_a_matrix(0) && !ends_a_matrix(side - 2);
}

}  // namespace

std::unique_ptr<Sheet> with_matrices_joined(std::unique_ptr<Sheet> sheet) {
  return is_stacked(*sheet) ? std::make_unique<StackedSheet>(std::move(sheet)) : std::move(sheet);
}

}  // namespace trajudge::io
