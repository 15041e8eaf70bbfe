#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>

namespace trajudge::io {

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// A number such as -12.345 as the integer of its digits, from which both its double and an exact
/// stamp follow in one step. Nearly every field of a large table is one.
struct PlainDecimal {
  static constexpr int max_digits = 19;

  std::uint64_t digits = 0;
  int decimals = 0;
  bool negative = false;
  const char* stop = nullptr;  ///< Null if there were no digits, or too many.
};

/// The value of the eight characters at `at`, if all are digits.
inline std::optional<std::uint64_t> eight_digits(const char* at) {
  static_assert(std::endian::native == std::endian::little);
  std::uint64_t bytes = 0;
  std::memcpy(&bytes, at, sizeof bytes);
  bytes ^= 0x3030303030303030;
  if (((bytes | (bytes + 0x7676767676767676)) & 0x8080808080808080) != 0) return std::nullopt;
  const std::uint64_t pairs = (bytes * 10 + (bytes >> 8)) & 0x00FF00FF00FF00FF;
  const std::uint64_t fours = (pairs * 100 + (pairs >> 16)) & 0x0000FFFF0000FFFF;
  return (fours * 10'000 + (fours >> 32)) & 0xFFFFFFFF;
}

/// Reads as far as the text is a plain decimal. The caller checks what follows `stop`.
inline PlainDecimal scan_plain_decimal(const char* at, const char* end, char decimal_mark) {
  PlainDecimal number;
  const auto take_digits = [&] {
    const char* const first = at;
    if (const auto eight = end - at >= 8 ? eight_digits(at) : std::nullopt) {
      number.digits = number.digits * 100'000'000 + *eight;
      at += 8;
    }
    for (; at != end && is_digit(*at); ++at) number.digits = number.digits * 10 + (*at - '0');
    return at - first;
  };
  number.negative = at != end && *at == '-';
  at += number.negative ? 1 : 0;
  const auto whole = take_digits();
  std::ptrdiff_t decimals = 0;
  if (end - at > 1 && *at == decimal_mark && is_digit(at[1])) {
    ++at;
    decimals = take_digits();
  }
  if (whole == 0 || whole + decimals > PlainDecimal::max_digits) return {};
  number.decimals = static_cast<int>(decimals);
  number.stop = at;
  return number;
}

template <class Number>
inline constexpr auto powers_of_ten = [] {
  std::array<Number, PlainDecimal::max_digits + 1> powers{1};
  for (std::size_t i = 1; i < powers.size(); ++i) powers[i] = powers[i - 1] * 10;
  return powers;
}();

}  // namespace trajudge::io
