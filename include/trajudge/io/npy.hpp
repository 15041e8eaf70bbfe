#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace trajudge::io {

/// A NumPy array of real numbers.
struct NpyArray {
  std::vector<std::size_t> shape;  ///< Empty for a scalar.
  std::vector<double> values;      ///< In C order: the last index runs fastest.
  bool single_precision = false;   ///< Whether the file held float32.
};

/// Whether a file that starts with these bytes is a .npy file.
bool is_npy(std::string_view first_bytes);

/// Decodes a .npy file of version 1 to 3: float32, float64 or integers, in either byte order and
/// either index order. Throws Error, beginning with `place`, for anything else.
NpyArray parse_npy(std::string_view bytes, std::string_view place);

/// The entries of a .npy file of str or bytes, with '?' for what is not ASCII. Empty if it holds
/// anything else, such as pickled objects, or over 100,000 entries.
std::vector<std::string> parse_npy_texts(std::string_view bytes);

/// The bytes of a .npy file that holds `values`, given in C order, as float64 or float32.
std::string format_npy(std::span<const double> values, std::span<const std::size_t> shape,
                       bool single_precision = false);

}  // namespace trajudge::io
