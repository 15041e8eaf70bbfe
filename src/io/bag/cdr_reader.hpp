#pragma once

#include <fastcdr/Cdr.h>
#include <fastcdr/FastBuffer.h>
#include <fastcdr/exceptions/Exception.h>

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "trajudge/base/error.hpp"
#include "trajudge/trajectory/stamp.hpp"

namespace trajudge::io {

/// How a message is laid out. ROS 1's is little-endian CDR without the four leading bytes, without
/// padding and without the zeros that close strings.
enum class Wire : std::uint8_t { cdr, ros1 };

/// Takes the fields of a message in turn, in either byte order, and copies none of its strings or
/// arrays. Throws Error where the bytes cannot be such a field.
class CdrReader {
 public:
  explicit CdrReader(std::string_view message, Wire wire = Wire::cdr);

  Wire wire() const { return wire_; }

  template <class Number>
  Number number() {
    Number value{};
    if (wire_ == Wire::ros1) cdr_.resetAlignment();
    try {
      cdr_.deserialize(value);
    } catch (const eprosima::fastcdr::exception::Exception&) {
      fail_at_end();
    }
    return value;
  }

  std::string_view string();
  Stamp time();

  /// The length of a sequence whose elements each take `least_bytes` or more.
  std::size_t length(std::size_t least_bytes, std::size_t most = SIZE_MAX);

  /// The next `count` bytes as they are, after padding to a multiple of `alignment`.
  std::string_view bytes(std::size_t count, std::size_t alignment = 1);

  /// Whether numbers in bytes() are in the other byte order than this machine's.
  bool swapped() const { return cdr_.endianness() != eprosima::fastcdr::Cdr::DEFAULT_ENDIAN; }

  /// Throws unless only padding is left. Bytes of another layout seldom end at the right place.
  void expect_end() const;

 private:
  [[noreturn]] static void fail_at_end();
  std::size_t position() const { return cdr_.getSerializedDataLength(); }

  Wire wire_;
  std::string_view body_;
  eprosima::fastcdr::FastBuffer buffer_;
  eprosima::fastcdr::Cdr cdr_;
};

}  // namespace trajudge::io
