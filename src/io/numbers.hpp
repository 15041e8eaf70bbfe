#pragma once

#include <charconv>
#include <optional>
#include <string_view>

namespace trajudge::io {

/// The number that is all of `text`, in any locale. Floating-point types take "nan" and "inf".
template <class Number>
std::optional<Number> parse_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  Number number{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc{} || end != text.end()) return std::nullopt;
  return number;
}

}  // namespace trajudge::io
