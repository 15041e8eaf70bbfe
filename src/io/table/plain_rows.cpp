#include "io/table/plain_rows.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <span>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "io/table/plain_rows.cpp"
#include <hwy/foreach_target.h>

#include "io/table/decimals-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace trajudge::HWY_NAMESPACE {
namespace {

#if HWY_TARGET == HWY_SCALAR

// A vector of one byte cannot be read as wider lanes.
void read_rows(std::string_view, io::TableDialect, std::size_t, io::PlainRows&) {}

#else

/// Whether the text at `next` differs from `line` only in which digits it has.
HWY_INLINE bool has_same_shapes(std::string_view line, const char* next) {
  const auto without_digits = [](const char* at) HWY_ATTR {
    const auto from_zero = load_bytes(at) - repeated('0');
    return hn::Max(from_zero, repeated(9));
  };
  for (std::size_t i = 0; i < line.size(); i += lanes_of<Bytes>) {
    const auto differs = hn::Not(without_digits(line.data() + i) == without_digits(next + i));
    if (!hn::AllFalse(Bytes(), differs))
      return i + hn::FindFirstTrue(Bytes(), differs) >= line.size();
  }
  return true;
}

/// Turns the first `count` values from divisors into numbers, or into NaN for those that need a
/// full parser. Returns whether there are any.
HWY_INLINE bool digits_to_values(io::PlainRows& run, std::size_t count) {
  constexpr Doubles d;
  constexpr std::size_t lanes = lanes_of<Doubles>;
  io::Decimal* const sizes = run.digits.data();
  double* const values = run.values.data();
  std::fill_n(sizes + count, lanes - 1, io::Decimal{});
  std::fill_n(values + count, lanes - 1, 1.0);
  auto open = hn::FirstN(d, 0);
  auto all_fit = hn::Not(open);
  for (std::size_t first = 0; first < count; first += lanes) {
    const auto [beyond, high, middle, low] = load_groups(sizes + first);
    const auto fits = hn::And(beyond == hn::Zero(d), high < hn::Set(d, 1000));
    const auto quotient = rounded_quotient(hn::MulAdd(high, hn::Set(d, 1e8), middle), low,
                                           hn::LoadU(d, values + first));
    const auto value = hn::IfThenElse(fits, quotient, hn::NaN(d));
    hn::StoreU(value, d, values + first);
    all_fit = hn::And(all_fit, fits);
    open = hn::Or(open, hn::IsNaN(value));
  }
  run.has_digits = hn::AllTrue(d, all_fit);
  return !hn::AllFalse(d, open);
}

struct ShapeFiller {
  const char* line;
  io::TableDialect dialect;
  std::span<Shape> open;

  /// Takes what lies between two separators. False if the line is no plain row.
  HWY_INLINE bool take(const char* begin, const char* end) {
    if (HWY_UNLIKELY(*begin == ' ' || begin == end)) {
      while (begin != end && *begin == ' ') ++begin;
      if (begin == end) return dialect.separator == ' ';
    }
    if (open.empty()) return false;
    find_shape(line, begin, end, dialect.decimal_mark, open.front());
    open = open.subspan(1);
    return true;
  }
};

/// Splits `line`, which ends in a line break, and returns the start of the next. Null unless it has
/// exactly as many fields as `shapes`, of which none is empty.
HWY_INLINE const char* find_shapes(const char* line, io::TableDialect dialect,
                                   std::span<Shape> shapes) {
  const char separator = dialect.separator;
  const bool spaced = separator == ' ';
  const auto is_separator = [&](hn::Vec<Bytes> c) HWY_ATTR {
    return hn::Or(c == repeated(separator), c == repeated(spaced ? '\t' : separator));
  };
  const auto is_break = [](hn::Vec<Bytes> c) HWY_ATTR { return c == repeated('\n'); };
  ShapeFiller filler{line, dialect, shapes};
  const char* start = line;
  for (const char* block = line;; block += 64) {
    const auto breaks = find_bytes<std::uint64_t>(block, is_break);
    auto ends = find_bytes<std::uint64_t>(block, is_separator) & (breaks - 1) & ~breaks;
    for (; ends != 0; ends &= ends - 1) {
      const char* const end = block + std::countr_zero(ends);
      if (!filler.take(std::exchange(start, end + 1), end)) return nullptr;
    }
    if (breaks == 0) continue;
    const char* const end = block + std::countr_zero(breaks);
    const bool whole = filler.take(start, end != start && end[-1] == '\r' ? end - 1 : end);
    return whole && filler.open.empty() ? end + 1 : nullptr;
  }
}

/// Fills in the texts, the digits and, in place of the values, the divisors. Returns the highest
/// digits.
HWY_INLINE hn::Vec<Bytes> lines_to_digits(std::string_view lines, io::TableDialect dialect,
                                          std::size_t at_most, io::PlainRows& run) {
  const std::span<Shape> shapes = run.shapes;
  std::string_view* text = run.texts.data();
  io::Decimal* size = run.digits.data();
  double* divisor = run.values.data();
  auto highest = hn::Zero(Bytes());
  std::string_view above;
  for (const char* line = lines.begin(); run.rows < at_most && line != lines.end();) {
    // With a fixed number of decimals, the shapes change only with a sign or a power of ten.
    const bool same =
        run.rows > 0 && std::ssize(above) <= lines.end() - line && has_same_shapes(above, line);
    const char* const next = same ? line + above.size() : find_shapes(line, dialect, shapes);
    if (next == nullptr) break;
    for (const Shape& shape : shapes) {
      *text++ = {line + shape.start, shape.size};
      *divisor++ = read_digits(line, shape, *size++, highest);
    }
    above = {line, next};
    run.starts[++run.rows] = line = next;
  }
  return highest;
}

HWY_FLATTEN void read_rows(std::string_view lines, io::TableDialect dialect, std::size_t at_most,
                           io::PlainRows& run) {
  const auto highest = lines_to_digits(lines, dialect, at_most, run);
  const std::span<const std::string_view> texts = std::span(run.texts).first(run.rows * run.width);
  const bool only_digits = hn::AllTrue(Bytes(), hn::Min(highest, repeated(9)) == highest);
  if (only_digits && !digits_to_values(run, texts.size())) return;

  for (std::size_t i = 0; i < texts.size(); ++i) {
    if (only_digits && !std::isnan(run.values[i])) continue;
    const char* const end = texts[i].end();
    if (io::read_number(texts[i].begin(), end, dialect.decimal_mark, run.values[i]) == end)
      continue;
    run.rows = i / run.width;
    return;
  }
}

#endif

}  // namespace
}  // namespace trajudge::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace trajudge {

HWY_EXPORT(read_rows);

void io::PlainRows::read(std::string_view text, TableDialect dialect, std::size_t fields,
                         std::size_t at_most) {
  constexpr std::size_t spare_lanes = 3;
  rows = 0;
  width = fields;
  has_digits = false;
  starts.resize(at_most + 1);
  texts.resize(at_most * width);
  values.resize(texts.size() + spare_lanes);
  digits.resize(values.size());
  shapes.resize(width);
  starts[0] = text.data();
  const auto* const last_break = static_cast<const char*>(memrchr(text.data(), '\n', text.size()));
  if (last_break == nullptr) return;
  HWY_DYNAMIC_DISPATCH(read_rows)({text.begin(), last_break + 1},
                                  {dialect.separator, bare_mark_of(dialect)}, at_most, *this);
}

}  // namespace trajudge
#endif
