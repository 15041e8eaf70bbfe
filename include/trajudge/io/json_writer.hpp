#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

#include "trajudge/trajectory/stamp.hpp"

namespace trajudge::io {

/// Writes compact JSON into a string that keeps its memory from record to record. It places the
/// commas; the caller pairs each begin with its end.
///
///     json.begin_object().field("stamp", stamp).field("best", id).end_object().end_line();
class JsonWriter {
 public:
  JsonWriter& begin_object() { return open('{'); }
  JsonWriter& end_object() { return close('}'); }
  JsonWriter& begin_array() { return open('['); }
  JsonWriter& end_array() { return close(']'); }

  /// Ends a record of JSON Lines.
  JsonWriter& end_line();

  JsonWriter& key(std::string_view name);

  JsonWriter& null() { return literal("null"); }

  /// Bytes that are not UTF-8 become U+FFFD, so the output is always valid JSON.
  JsonWriter& value(std::string_view text);

  /// The shortest decimal that reads back as `number`; null if it is not finite.
  JsonWriter& value(double number);

  /// Seconds, exact to the nanosecond.
  JsonWriter& value(Stamp stamp) { return literal(format_seconds(stamp)); }

  JsonWriter& value(std::span<const double> numbers);

  template <std::integral Integer>
  JsonWriter& value(Integer number) {
    if constexpr (std::is_same_v<Integer, bool>) {
      return literal(number ? "true" : "false");
    } else if constexpr (std::is_signed_v<Integer>) {
      return integer(std::int64_t{number});
    } else {
      return integer(std::uint64_t{number});
    }
  }

  template <class T>
  JsonWriter& value(const std::optional<T>& maybe) {
    return maybe ? value(*maybe) : null();
  }

  /// A value that is JSON already.
  JsonWriter& literal(std::string_view token);

  template <class T>
  JsonWriter& field(std::string_view name, const T& content) {
    return key(name).value(content);
  }

  /// What was written since clear().
  std::string_view text() const { return text_; }

  void clear();

 private:
  JsonWriter& open(char bracket);
  JsonWriter& close(char bracket);
  JsonWriter& integer(std::int64_t number);
  JsonWriter& integer(std::uint64_t number);

  std::string text_;
  bool after_value_ = false;
};

}  // namespace trajudge::io
