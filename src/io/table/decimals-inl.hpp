// Reads decimal numbers with vector instructions: first their shape, then their digits, then their
// value. It has Highway's toggling guard; include it after <hwy/foreach_target.h>.
#if defined(TRAJUDGE_IO_TABLE_DECIMALS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TRAJUDGE_IO_TABLE_DECIMALS_INL
#undef TRAJUDGE_IO_TABLE_DECIMALS_INL
#else
#define TRAJUDGE_IO_TABLE_DECIMALS_INL
#endif

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>

#include "geometry/simd-inl.hpp"
#include "io/table/plain_rows.hpp"

#if HWY_TARGET != HWY_SCALAR

HWY_BEFORE_NAMESPACE();
namespace trajudge::HWY_NAMESPACE {

static_assert(std::endian::native == std::endian::little);

using Bytes = Vector256<std::uint8_t>;
using Shape = io::PlainRows::Shape;
using Words = Vector256<std::uint64_t>;

/// A number is looked at through a window of this many bytes that ends where its digits end.
inline constexpr std::size_t window = 32;
static_assert(2 * window <= io::PlainRows::margin);

HWY_INLINE hn::Vec<Bytes> load_bytes(const char* at) {
  return hn::LoadU(Bytes(), reinterpret_cast<const std::uint8_t*>(at));
}

HWY_INLINE hn::Vec<Bytes> repeated(char c) {
  return hn::Set(Bytes(), static_cast<std::uint8_t>(c));
}

/// Bit i says whether byte i from `at` on passes `test`.
template <class Bits, class Test>
HWY_INLINE Bits find_bytes(const char* at, const Test& test) {
  Bits found = 0;
  for (std::size_t i = 0; i < 8 * sizeof(Bits); i += lanes_of<Bytes>) {
    std::array<std::uint8_t, 8> stored;
    hn::StoreMaskBits(Bytes(), test(load_bytes(at + i)), stored.data());
    std::uint32_t part = 0;
    std::memcpy(&part, stored.data(), lanes_of<Bytes> / 8);
    found |= Bits{part} << i;
  }
  return found;
}

/// Lanes `first` onward of a window whose last `count` bytes are set.
HWY_INLINE hn::Vec<Bytes> last_bytes(std::size_t count, std::size_t first) {
  alignas(64) static constexpr auto clear_then_set = [] {
    std::array<std::uint8_t, 2 * window> bytes{};
    for (std::size_t i = window; i < bytes.size(); ++i) bytes[i] = 0xFF;
    return bytes;
  }();
  return hn::LoadU(Bytes(), clear_then_set.data() + count + first);
}

/// The value of each eight digits, of which the first is the highest.
HWY_INLINE auto join_digits(hn::Vec<Bytes> digits) {
  constexpr Vector256<std::uint16_t> d16;
  constexpr Vector256<std::uint32_t> d32;
  const auto twos = hn::ShiftRight<8>(hn::BitCast(d16, digits) * hn::Set(d16, 10 << 8 | 1));
  const auto fours = hn::ShiftRight<16>(hn::BitCast(d32, twos) * hn::Set(d32, 100 << 16 | 1));
  return hn::MulEven(fours, hn::Set(d32, 10'000)) + hn::ShiftRight<32>(hn::BitCast(Words(), fours));
}

/// ±10^decimals, or NaN if no double is exactly that.
HWY_INLINE double divisor_for(std::int64_t decimals, bool negative) {
  constexpr std::size_t exact = 23;
  static constexpr auto divisors = [] {
    std::array<std::array<double, 2>, exact> table{};
    for (std::size_t i = 0; i < exact; ++i) {
      table[i] = {io::powers_of_ten<double, exact>[i], -io::powers_of_ten<double, exact>[i]};
    }
    return table;
  }();
  const auto power = static_cast<std::size_t>(decimals);
  return HWY_LIKELY(power < exact) ? divisors[power][static_cast<std::size_t>(negative)] : NAN;
}

/// Takes the field from `begin` to `end` for 12, -12.5 or 12.5e+01. If it is not, the shape has no
/// digits, or some that are none.
HWY_INLINE void find_shape(const char* line, const char* begin, const char* end, char decimal_mark,
                           Shape& shape) {
  shape.start = static_cast<std::uint32_t>(begin - line);
  shape.size = static_cast<std::uint32_t>(end - begin);
  const bool negative = *begin == '-';
  begin += static_cast<int>(negative);
  const bool has_exponent = (end[-4] | 0x20) == 'e' && end - begin > 4 &&
                            (end[-3] == '+' || end[-3] == '-') && io::is_digit(end[-2]) &&
                            io::is_digit(end[-1]);
  const auto length = static_cast<std::size_t>(end - begin) - (has_exponent ? 4 : 0);
  const auto is_mark = [&](hn::Vec<Bytes> c) HWY_ATTR { return c == repeated(decimal_mark); };
  const auto marks = find_bytes<std::uint32_t>(begin, is_mark);
  const auto whole = std::min<std::size_t>(std::countr_zero(marks), length);
  const std::size_t digits = length - static_cast<std::size_t>(whole < length);
  const bool readable = length < window && whole + 1 != length;
  shape.mantissa_end = static_cast<std::uint32_t>(begin + digits + 1 - line);
  shape.digits = static_cast<std::uint8_t>(readable ? digits : 0);
  shape.decimals = static_cast<std::uint8_t>(readable ? digits - whole : 0);
  shape.negative = negative;
  shape.has_exponent = has_exponent;
}

/// Returns what the digits must be divided by, and keeps the highest of them in `highest`.
HWY_INLINE double read_digits(const char* line, const Shape& shape, io::Decimal& size,
                              hn::Vec<Bytes>& highest) {
  const char* const first = line + shape.mantissa_end - window;
  std::int64_t decimals = shape.decimals;
  const std::size_t count = shape.digits;
  const bool negative = shape.negative;
  if (HWY_UNLIKELY(count == 0)) highest = repeated('?');
  for (std::size_t i = 0; i < window; i += lanes_of<Bytes>) {
    // The digits before the mark move up by one, and close its gap.
    const auto closed = hn::IfThenElse(hn::MaskFromVec(last_bytes(decimals, i)),
                                       load_bytes(first + i), load_bytes(first + i - 1));
    const auto digits = (closed - repeated('0')) & last_bytes(count, i);
    highest = hn::Max(highest, digits);
    hn::StoreU(join_digits(digits), Words(), &size.groups[i / 8]);
  }
  if (shape.has_exponent) {
    const char* const end = line + shape.start + shape.size;
    const std::int64_t power = 10 * (end[-2] - '0') + (end[-1] - '0');
    decimals += end[-3] == '-' ? power : -power;
  }
  size.decimals = decimals;
  return divisor_for(decimals, negative);
}

/// The four groups of digits, with a number in each lane.
HWY_INLINE std::array<hn::Vec<Doubles>, 4> load_groups(const io::Decimal* sizes) {
  constexpr Doubles d;
  const auto pairs = [&](std::size_t lane, std::size_t group) HWY_ATTR {
    const auto pair = [&](std::size_t i) HWY_ATTR {
      return hn::LoadU(hn::Full128<std::uint64_t>(), &sizes[i].groups[group]);
    };
#if HWY_MAX_BYTES >= 32
    const auto integers = hn::Combine(Words(), pair(lane + 2), pair(lane));
#else
    const auto integers = pair(lane);
#endif
    // The low bits of 2^52 count in ones.
    return (hn::BitCast(d, integers) | hn::Set(d, 0x1p52)) - hn::Set(d, 0x1p52);
  };
  return {hn::InterleaveLower(d, pairs(0, 0), pairs(1, 0)),
          hn::InterleaveUpper(d, pairs(0, 0), pairs(1, 0)),
          hn::InterleaveLower(d, pairs(0, 2), pairs(1, 2)),
          hn::InterleaveUpper(d, pairs(0, 2), pairs(1, 2))};
}

/// (high · 10^8 + low) / divisor, correctly rounded, or else NaN.
HWY_INLINE hn::Vec<Doubles> rounded_quotient(hn::Vec<Doubles> high, hn::Vec<Doubles> low,
                                             hn::Vec<Doubles> divisor) {
  constexpr Doubles d;
  const auto digits = hn::MulAdd(high, hn::Set(d, 1e8), low);
  const auto quotient = digits / divisor;
  const auto exact = digits < hn::Set(d, 0x1p53);
  if (!HWY_NATIVE_FMA || hn::AllTrue(d, exact)) return hn::IfThenElse(exact, quotient, hn::NaN(d));
  // Fused products give exactly what each step rounded off. The sum is sure unless near a tie.
  const auto lost = hn::MulSub(high, hn::Set(d, 1e8), digits) + low;
  const auto correction = (hn::NegMulAdd(quotient, divisor, digits) + lost) / divisor;
  const auto least = hn::MulAdd(correction, hn::Set(d, 1 - 0x1p-40), quotient);
  const auto most = hn::MulAdd(correction, hn::Set(d, 1 + 0x1p-40), quotient);
  return hn::IfThenElse(least == most, least, hn::NaN(d));
}

}  // namespace trajudge::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
#endif
