#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "io/table/fields.hpp"

namespace trajudge::io {

/// A run of lines that hold bare numbers and nothing else. That is the rule in a large table, and
/// needs no decisions, so they are read together by vector instructions.
struct PlainRows {
  /// This many bytes to either side of the text must be readable.
  static constexpr std::size_t margin = 64;

  /// Reads from the start of `text` up to the first line that is not whole, or not so many
  /// `fields`.
  void read(std::string_view text, TableDialect dialect, std::size_t fields, std::size_t at_most);

  /// With its line break.
  std::string_view line(std::size_t row) const { return {starts[row], starts[row + 1]}; }

  Fields fields(std::size_t row) const {
    const std::size_t first = row * width;
    return {&texts[first], &values[first], has_digits ? &digits[first] : nullptr};
  }

  /// Where the parts of a number such as -12.5e+01 are in its line.
  struct Shape {
    std::uint32_t start, size;
    std::uint32_t mantissa_end;  ///< For a whole number, as if a decimal mark followed.
    std::uint8_t digits, decimals;
    bool negative, has_exponent;
  };

  std::size_t rows = 0;
  std::size_t width = 0;
  std::vector<const char*> starts;      ///< Of each line, and of the next.
  std::vector<std::string_view> texts;  ///< Row after row, as are the values and digits.
  std::vector<double> values;
  std::vector<Decimal> digits;
  bool has_digits = false;
  std::vector<Shape> shapes;  ///< Of the last row.
};

}  // namespace trajudge::io
