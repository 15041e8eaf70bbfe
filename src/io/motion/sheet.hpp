#pragma once

#include <memory>

#include "trajudge/io/table.hpp"

namespace trajudge::io {

/// The columns of a motion file, whatever its form.
class Sheet {
 public:
  /// Recognises the form by the file's content.
  static std::unique_ptr<Sheet> read(const std::filesystem::path& path, Warnings& warnings);
  virtual ~Sheet() = default;

  virtual const TableLayout& layout() const = 0;
  virtual std::size_t rows() const = 0;
  virtual std::span<const double> column(std::size_t index) const = 0;

  /// "FILE:LINE", or "FILE, row N".
  virtual std::string place(std::size_t row) const = 0;

  /// The times of the rows. Large ones count from the first, so that steps keep their digits.
  virtual std::vector<double> seconds(const TimeColumn& time) const;

  /// A frame rate that the file itself states.
  virtual std::optional<double> rate_hz() const { return std::nullopt; }

  /// Throws Error if the name of `path` promises another form.
  virtual void write(const std::filesystem::path& path,
                     std::span<const ColumnReplacement> replacements) const = 0;
};

/// If `sheet` has a 4×4 matrix on each four lines, one with a row for each matrix; else itself.
std::unique_ptr<Sheet> with_matrices_joined(std::unique_ptr<Sheet> sheet);

}  // namespace trajudge::io
