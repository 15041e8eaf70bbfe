#include "trajudge/io/npy.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>

#include "io/numbers.hpp"
#include "trajudge/base/error.hpp"
#include "trajudge/base/text.hpp"

namespace trajudge::io {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view magic = "\x93NUMPY";

/// The header and the data of a file of at least 12 bytes.
std::pair<std::string_view, std::string_view> split_file(std::string_view bytes) {
  const std::size_t length_bytes = bytes[6] == 1 ? 2 : 4;
  std::uint32_t header_bytes = 0;
  std::memcpy(&header_bytes, &bytes[8], length_bytes);
  bytes.remove_prefix(8 + length_bytes);
  const auto header = bytes.substr(0, header_bytes);
  return {header, bytes.substr(header.size())};
}

/// What follows `key` and its colon in the header, which is a Python dictionary.
std::string_view after_key(std::string_view header, std::string_view key) {
  const auto colon = header.find(':', header.find(key));
  return colon == std::string_view::npos ? "" : trimmed(header.substr(colon + 1));
}

std::optional<std::vector<std::size_t>> parse_shape(std::string_view text) {
  if (!text.starts_with('(') || text.find(')') == std::string_view::npos) return std::nullopt;
  std::vector<std::size_t> shape;
  for (text = trimmed(text.substr(1, text.find(')') - 1)); !text.empty();) {
    const auto comma = std::min(text.find(','), text.size());
    auto item = trimmed(text.substr(0, comma));
    if (item.ends_with('L')) item.remove_suffix(1);  // as Python 2 wrote it
    const auto extent = parse_number<std::size_t>(item);
    if (!extent) return std::nullopt;
    shape.push_back(*extent);
    text = trimmed(text.substr(std::min(comma + 1, text.size())));
  }
  return shape;
}

template <class Number>
void decode(std::string_view data, bool big_endian, std::span<double> values) {
  for (double& value : values) {
    std::array<char, sizeof(Number)> bytes{};
    data.copy(bytes.data(), bytes.size());
    data.remove_prefix(bytes.size());
    if (big_endian) std::ranges::reverse(bytes);
    value = static_cast<double>(std::bit_cast<Number>(bytes));
  }
}

template <class Number>
void encode(std::span<const double> values, std::string& bytes) {
  const std::size_t start = bytes.size();
  bytes.resize(start + values.size() * sizeof(Number));
  for (std::size_t i = 0; i < values.size(); ++i) {
    const auto number = static_cast<Number>(values[i]);
    std::memcpy(&bytes[start + i * sizeof number], &number, sizeof number);
  }
}

struct ElementType {
  std::string_view code;  ///< NumPy's kind, then the size in bytes.
  void (*decode)(std::string_view, bool, std::span<double>);
};

constexpr std::array<ElementType, 10> element_types{{{"f8", decode<double>},
                                                     {"f4", decode<float>},
                                                     {"i8", decode<std::int64_t>},
                                                     {"i4", decode<std::int32_t>},
                                                     {"i2", decode<std::int16_t>},
                                                     {"i1", decode<std::int8_t>},
                                                     {"u8", decode<std::uint64_t>},
                                                     {"u4", decode<std::uint32_t>},
                                                     {"u2", decode<std::uint16_t>},
                                                     {"u1", decode<std::uint8_t>}}};

/// Reorders values whose first index runs fastest.
void to_c_order(NpyArray& array) {
  std::vector<double> reordered(array.values.size());
  for (std::size_t from = 0; from < reordered.size(); ++from) {
    std::size_t to = 0;
    std::size_t rest = from;
    for (const std::size_t extent : array.shape) {
      to = to * extent + rest % extent;
      rest /= extent;
    }
    reordered[to] = array.values[from];
  }
  array.values = std::move(reordered);
}

}  // namespace

bool is_npy(std::string_view first_bytes) { return first_bytes.starts_with(magic); }

NpyArray parse_npy(std::string_view bytes, std::string_view place) {
  const auto refusal = [&](std::string_view cause) {
    return Error(fmt::format("{}: {}", place, cause));
  };
  if (!is_npy(bytes) || bytes.size() < 12) throw refusal("this is not a NumPy array");
  const auto [header, data] = split_file(bytes);

  const auto shape = parse_shape(after_key(header, "shape"));
  const auto type_text = after_key(header, "descr");  // such as '<f8'
  constexpr std::size_t max_dimensions = 64;
  if (!shape || shape->size() > max_dimensions || type_text.size() < 5) {
    throw refusal("the array's header is damaged");
  }
  const auto* type = std::ranges::find(element_types, type_text.substr(2, 2), &ElementType::code);
  if (type == element_types.end() || type_text[4] != type_text[0]) {
    throw refusal("the array does not hold plain numbers; save it as float64 or float32");
  }
  // In double, where a damaged shape cannot overflow.
  double count = 1;
  for (const std::size_t extent : *shape) count *= static_cast<double>(extent);
  if (!(count * (type->code[1] - '0') <= static_cast<double>(data.size()))) {
    throw refusal(fmt::format("the array of shape ({}) is cut short", fmt::join(*shape, ", ")));
  }

  // They grow up to eightfold in memory, on top of what a zip has saved.
  constexpr double max_short_integers = 10'000'000;
  if (type->code[1] < '4' && count > max_short_integers) {
    throw refusal(fmt::format("an array of 8 or 16 bits may have {} values; save it as float32",
                              max_short_integers));
  }
  NpyArray array{*shape, std::vector<double>(static_cast<std::size_t>(count)), type->code == "f4"};
  type->decode(data, type_text[1] == '>', array.values);
  if (after_key(header, "fortran_order").starts_with("True")) to_c_order(array);
  return array;
}

std::vector<std::string> parse_npy_texts(std::string_view bytes) {
  if (!is_npy(bytes) || bytes.size() < 12) return {};
  const auto [header, data] = split_file(bytes);
  const auto type = after_key(header, "descr");
  if (!type.starts_with("'<U") && !type.starts_with("'|S")) return {};
  const std::size_t letter_bytes = type[2] == 'U' ? 4 : 1;
  const std::size_t text_bytes =
      letter_bytes *
      parse_number<std::uint32_t>(type.substr(3, type.find('\'', 3) - 3)).value_or(0);
  constexpr std::size_t max_texts = 100'000;
  if (text_bytes == 0 || data.size() / text_bytes > max_texts) return {};
  std::vector<std::string> texts(data.size() / text_bytes);
  for (std::size_t at = 0; at < texts.size() * text_bytes; at += letter_bytes) {
    std::uint32_t letter = 0;
    std::memcpy(&letter, &data[at], letter_bytes);
    if (letter != 0) texts[at / text_bytes] += letter < 128 ? static_cast<char>(letter) : '?';
  }
  return texts;
}

std::string format_npy(std::span<const double> values, std::span<const std::size_t> shape,
                       bool single_precision) {
  auto header =
      fmt::format("{{'descr': '<f{}', 'fortran_order': False, 'shape': ({}{}), }}",
                  single_precision ? 4 : 8, fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
  constexpr std::size_t alignment = 64;
  constexpr std::size_t prefix_bytes = magic.size() + 4;
  header.append(alignment - 1 - (prefix_bytes + header.size()) % alignment, ' ');
  header += '\n';

  std::string bytes(magic);
  bytes += {1, 0, static_cast<char>(header.size() % 256), static_cast<char>(header.size() / 256)};
  bytes += header;
  (single_precision ? encode<float> : encode<double>)(values, bytes);
  return bytes;
}

}  // namespace trajudge::io
