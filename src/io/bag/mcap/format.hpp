#pragma once

#include <bit>
#include <cstdint>
#include <string_view>

// The constants of https://mcap.dev/spec.
namespace trajudge::io::mcap {

static_assert(std::endian::native == std::endian::little, "numbers are copied as they are");

inline constexpr std::string_view magic = "\x89MCAP0\r\n";

enum class Op : std::uint8_t {
  invalid = 0x00,
  header = 0x01,
  footer = 0x02,
  schema = 0x03,
  channel = 0x04,
  message = 0x05,
  chunk = 0x06,
  message_index = 0x07,
  chunk_index = 0x08,
  statistics = 0x0B,
  summary_offset = 0x0E,
  data_end = 0x0F
};

/// Every record begins with its opcode and the length of its content.
inline constexpr std::uint64_t record_prefix_bytes = 1 + 8;

/// Channel, sequence number, log time and publish time.
inline constexpr std::uint64_t message_header_bytes = 2 + 4 + 8 + 8;

/// The starts of the summary and of its offsets, and a checksum.
inline constexpr std::uint64_t footer_content_bytes = 8 + 8 + 4;

}  // namespace trajudge::io::mcap
