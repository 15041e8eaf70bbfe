#include "trajudge/io/json_writer.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>

namespace trajudge::io {
namespace {

bool stands_for_itself(char byte) {
  return byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\';
}

/// The length of the multi-byte character that `text` starts with, or 0 if it is malformed.
/// The ranges are those of table 3-7 of the Unicode standard.
std::size_t utf8_length(std::string_view text) {
  const auto within = [&](std::size_t index, unsigned low, unsigned high) {
    if (index >= text.size()) return false;
    const auto byte = static_cast<unsigned char>(text[index]);
    return byte >= low && byte <= high;
  };
  const auto continues = [&](std::size_t index) { return within(index, 0x80, 0xBF); };
  if (!continues(1)) return 0;
  if (within(0, 0xC2, 0xDF)) return 2;
  const bool overlong = (within(0, 0xE0, 0xE0) && within(1, 0x80, 0x9F)) ||
                        (within(0, 0xF0, 0xF0) && within(1, 0x80, 0x8F));
  const bool surrogate = within(0, 0xED, 0xED) && within(1, 0xA0, 0xBF);
  const bool beyond_unicode = within(0, 0xF4, 0xF4) && within(1, 0x90, 0xBF);
  if (overlong || surrogate || beyond_unicode || !continues(2)) return 0;
  if (within(0, 0xE0, 0xEF)) return 3;
  return within(0, 0xF0, 0xF4) && continues(3) ? 4 : 0;
}

/// Appends the first character of `text`, which is not plain ASCII, and returns its length.
std::size_t append_special(std::string& json, std::string_view text) {
  const auto byte = static_cast<unsigned char>(text.front());
  if (byte == '"' || byte == '\\') {
    json += '\\';
    json += text.front();
  } else if (byte < 0x80) {
    fmt::format_to(std::back_inserter(json), "\\u{:04x}", byte);
  } else if (const std::size_t length = utf8_length(text); length > 0) {
    json += text.substr(0, length);
    return length;
  } else {
    json += "\\ufffd";
  }
  return 1;
}

}  // namespace

JsonWriter& JsonWriter::end_line() {
  text_ += '\n';
  after_value_ = false;
  return *this;
}

JsonWriter& JsonWriter::key(std::string_view name) {
  value(name);
  text_ += ':';
  after_value_ = false;
  return *this;
}

JsonWriter& JsonWriter::value(std::string_view text) {
  open('"');
  while (!text.empty()) {
    const std::string_view plain(text.begin(), std::ranges::find_if_not(text, stands_for_itself));
    text_ += plain;
    text.remove_prefix(plain.size());
    if (!text.empty()) text.remove_prefix(append_special(text_, text));
  }
  return close('"');
}

JsonWriter& JsonWriter::value(double number) {
  if (!std::isfinite(number)) return null();
  // Readers take "-0" for an integer and lose its sign.
  if (number == 0 && std::signbit(number)) return literal("-0.0");
  std::array<char, 32> digits{};
  return literal({digits.data(), fmt::format_to(digits.data(), FMT_COMPILE("{}"), number)});
}

JsonWriter& JsonWriter::value(std::span<const double> numbers) {
  begin_array();
  for (const double number : numbers) value(number);
  return end_array();
}

void JsonWriter::clear() {
  text_.clear();
  after_value_ = false;
}

JsonWriter& JsonWriter::open(char bracket) {
  if (after_value_) text_ += ',';
  text_ += bracket;
  after_value_ = false;
  return *this;
}

JsonWriter& JsonWriter::close(char bracket) {
  text_ += bracket;
  after_value_ = true;
  return *this;
}

JsonWriter& JsonWriter::literal(std::string_view token) {
  if (after_value_) text_ += ',';
  text_ += token;
  after_value_ = true;
  return *this;
}

JsonWriter& JsonWriter::integer(std::int64_t number) {
  return literal(fmt::format_int(number).c_str());
}

JsonWriter& JsonWriter::integer(std::uint64_t number) {
  return literal(fmt::format_int(number).c_str());
}

}  // namespace trajudge::io
