#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "io/bag/bag_file.hpp"
#include "trajudge/base/error.hpp"

namespace trajudge::io {

/// Bytes that contradict their format. In a recording that was cut off, they mark its end.
class Damaged : public Error {
 public:
  using Error::Error;
};

/// Bytes from first to last: a part of a file, or what such a part expands to.
class ByteSource {
 public:
  virtual ~ByteSource() = default;

  /// Fills some of `out` and returns how much; 0 at the end.
  virtual std::size_t read(std::span<char> out) = 0;

  /// Passes over `count` bytes without reading them, if it can.
  virtual bool jump(std::uint64_t /*count*/) { return false; }
};

std::unique_ptr<ByteSource> file_range(BagFile& file, std::uint64_t offset, std::uint64_t size);

/// Throws Error if `compressed` bytes expand, or claim to, past the limit of their ratio.
void check_expansion(std::uint64_t compressed, std::uint64_t expanded);

/// Input that ends early gives as much as can be expanded from it. These check the expansion.
std::unique_ptr<ByteSource> expand_zstd(std::unique_ptr<ByteSource> compressed);
std::unique_ptr<ByteSource> expand_lz4(std::unique_ptr<ByteSource> compressed);
std::unique_ptr<ByteSource> expand_bz2(std::unique_ptr<ByteSource> compressed);

inline constexpr std::string_view zstd_magic = "\x28\xB5\x2F\xFD";

/// Replaces `expanded` with the content of one message that rosbag2 has compressed.
void expand_zstd_message(std::string_view compressed, std::string& expanded);

}  // namespace trajudge::io
