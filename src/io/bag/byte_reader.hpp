#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "io/bag/byte_source.hpp"

namespace trajudge::io {

/// Takes exact amounts from a source, small ones through a buffer. Throws Damaged if the source
/// ends first.
class ByteReader {
 public:
  ByteReader(std::unique_ptr<ByteSource> source, bool with_checksum);
  ByteReader(const ByteReader&) = delete;
  ByteReader& operator=(const ByteReader&) = delete;

  void read(std::span<char> out);

  /// `out` grows only as the bytes arrive, so a false `count` costs no memory.
  void append(std::uint64_t count, std::string& out);

  void skip(std::uint64_t count);

  bool at_end() { return unread_.empty() && !refill(); }
  std::uint64_t position() const { return pulled_ - unread_.size(); }

  /// The CRC-32 of the source, once it is at its end. Empty if it was not asked for, or if skip()
  /// jumped over a long stretch, which is not worth reading for the checksum alone.
  std::optional<std::uint32_t> checksum() const { return checksum_; }

 private:
  std::size_t pull(std::span<char> out);
  bool refill();

  std::unique_ptr<ByteSource> source_;
  std::optional<std::uint32_t> checksum_;
  std::uint64_t pulled_ = 0;
  std::array<char, 8192> buffer_;
  std::span<const char> unread_;
};

}  // namespace trajudge::io
