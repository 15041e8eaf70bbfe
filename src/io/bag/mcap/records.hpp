#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "io/bag/byte_reader.hpp"
#include "io/bag/fields.hpp"
#include "io/bag/mcap/format.hpp"
#include "trajudge/trajectory/stamp.hpp"

namespace trajudge::io::mcap {

struct MessageHeader {
  std::uint16_t channel = 0;
  Stamp log_time{};
};

/// Walks over the records in `size` bytes of a source. Throws Damaged where they do not fit.
class Records {
 public:
  Records(std::unique_ptr<ByteSource> source, std::uint64_t size, bool with_checksum = false);

  /// Records in a part of a file.
  Records(BagFile& file, std::uint64_t offset, std::uint64_t size);

  /// Passes over the rest of this record and begins the next. False at the end.
  bool next();

  Op op() const { return op_; }

  /// Where this record begins and ends, from the start of the source.
  std::uint64_t begin() const { return begin_; }
  std::uint64_t end() const { return end_; }

  /// Bytes of this record that have not been read.
  std::uint64_t left() const { return end_ - bytes_.position(); }

  /// Reads the content of a small record. It is valid until the next call.
  Fields fields();

  /// Reads a message up to its data.
  MessageHeader message_header();

  /// Throws unless all of this record is there.
  void skip_rest();

  ByteReader& bytes() { return bytes_; }

 private:
  ByteReader bytes_;
  std::uint64_t size_;
  Op op_ = Op::invalid;
  std::uint64_t begin_ = 0;
  std::uint64_t end_ = 0;
  std::string content_;
};

/// What a chunk's record says before its content.
struct ChunkHeader {
  /// Throws Damaged unless a chunk begins at `offset`. Its content may be cut off.
  ChunkHeader(BagFile& file, std::uint64_t offset);

  /// The records that it holds. Throws Error for an unknown compression.
  std::unique_ptr<ByteSource> open(BagFile& file) const;

  std::uint64_t expanded_size = 0;
  std::uint32_t checksum = 0;  ///< 0 means none.
  std::string compression;
  std::uint64_t content_offset = 0;  ///< In the file.
  std::uint64_t content_size = 0;
};

}  // namespace trajudge::io::mcap
