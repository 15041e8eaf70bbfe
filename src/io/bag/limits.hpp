#pragma once

#include <cstdint>

#include "trajudge/io/input_file.hpp"

// What a bag may ask of memory, disk and time. docs/formats/bags.md states these to users.
namespace trajudge::io::limits {

/// One message that is read, and all those read from one compressed chunk.
inline constexpr std::uint64_t message_bytes = 128 * mebibyte;

/// A compressed chunk once expanded, with the messages that are skipped.
inline constexpr std::uint64_t chunk_bytes = std::uint64_t{2048} * mebibyte;

/// The names and definitions of one file's topics.
inline constexpr std::uint64_t topic_bytes = 32 * mebibyte;

/// A compressed file may expand to this many times its size, plus `message_bytes`.
inline constexpr std::uint64_t file_expansion = 1000;

}  // namespace trajudge::io::limits
