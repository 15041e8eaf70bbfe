#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace trajudge::io {

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }

template <class Number, std::size_t count = 20>
inline constexpr auto powers_of_ten = [] {
  std::array<Number, count> powers{1};
  for (std::size_t i = 1; i < powers.size(); ++i) powers[i] = powers[i - 1] * 10;
  return powers;
}();

/// The size of a number as it was written, digits × 10^−decimals, from which both its double and
/// an exact stamp follow in one step. It has at most 19 significant digits.
struct Decimal {
  std::array<std::uint64_t, 4> groups;  ///< Of eight digits each, the highest first.
  std::int64_t decimals;

  /// The nearest integer to this × 10^`power`, which must fit.
  std::uint64_t rounded(int power) const {
    const auto& tens = powers_of_ten<std::uint64_t>;
    const std::uint64_t digits = groups[1] * tens[16] + groups[2] * tens[8] + groups[3];
    const std::int64_t shift = power - decimals;
    if (shift >= 0) return digits == 0 ? 0 : digits * tens[shift];
    return -shift < std::ssize(tens) ? (digits + tens[-shift] / 2) / tens[-shift] : 0;
  }
};

/// The end of the number at `begin`, which is `begin` if there is none.
const char* read_number(const char* begin, const char* end, char decimal_mark, double& value);

}  // namespace trajudge::io
