#pragma once

#include <fmt/format.h>

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "trajudge/base/error.hpp"
#include "trajudge/trajectory/stamp.hpp"

namespace trajudge::io {

template <class Plain>
std::string_view bytes_of(const Plain& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

/// Builds a ROS 2 message, little endian. Fast-CDR would leave stale memory in its padding.
class CdrWriter {
 public:
  /// Begins a message, in the memory of the last one.
  void begin() { message_.assign("\0\1\0\0", header_bytes); }

  void bytes(std::string_view bytes, std::size_t alignment = 1) {
    message_.append((header_bytes - message_.size()) % alignment, '\0');
    message_ += bytes;
  }

  template <class Number>
  void number(Number value) {
    bytes(bytes_of(value), sizeof value);
  }

  void length(std::size_t count) { number(static_cast<std::uint32_t>(count)); }

  void string(std::string_view text) {
    length(text.size() + 1);
    message_ += text;
    message_ += '\0';
  }

  /// Throws Error for a time that ROS cannot hold.
  void time(Stamp stamp) {
    const auto seconds = std::chrono::floor<std::chrono::seconds>(stamp);
    if (!std::in_range<std::int32_t>(seconds.count())) {
      throw Error(
          fmt::format("the stamp {} s does not fit a ROS message, whose seconds have 32 bits",
                      format_seconds(stamp)));
    }
    number(static_cast<std::int32_t>(seconds.count()));
    number(static_cast<std::uint32_t>((stamp - seconds).count()));
  }

  std::string_view message() const { return message_; }

 private:
  static constexpr std::size_t header_bytes = 4;

  std::string message_;
};

}  // namespace trajudge::io
