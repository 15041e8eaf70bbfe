#pragma once

#include <cstdint>

#include "trajudge/io/input_file.hpp"

// What a bag may ask of memory, disk and time. docs/formats/limits.md states these to users.
namespace trajudge::io::limits {

/// One message that is read, and all those read from one compressed chunk.
inline constexpr std::uint64_t message_bytes = 128 * mebibyte;

/// A compressed chunk once expanded, with the messages that are skipped.
inline constexpr std::uint64_t chunk_bytes = std::uint64_t{2048} * mebibyte;

/// The names and definitions of one file's topics.
inline constexpr std::uint64_t topic_bytes = 32 * mebibyte;

/// Compressed bytes may expand to this many times their number, plus `message_bytes`.
inline constexpr std::uint64_t expansion = 1000;

/// The candidates or reports of one message, which take more memory than bytes in the bag.
inline constexpr std::uint64_t candidates = 100'000;

/// A generator's name, which each of its candidates repeats.
inline constexpr std::uint64_t name_bytes = 1024;

}  // namespace trajudge::io::limits
