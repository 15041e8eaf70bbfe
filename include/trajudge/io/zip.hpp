#pragma once

#include <cstddef>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "trajudge/io/input_file.hpp"

namespace trajudge::io {

struct ZipMember {
  std::string name;
  std::string content;
  bool compressed = false;  ///< Deflated rather than stored.
};

/// Whether a file that starts with these bytes is a zip archive.
bool is_zip(std::string_view first_bytes);

/// Every member of an archive, in its order. Throws Error for damage, for encryption, and if the
/// members together unpack to more than `max_bytes`, or to 128 MiB plus 100 times the archive's
/// size.
std::vector<ZipMember> read_zip(const std::filesystem::path& path,
                                std::size_t max_bytes = 4096 * mebibyte);

/// The archive appears whole or not at all, and the same members always give the same bytes.
void write_zip(const std::filesystem::path& path, std::span<const ZipMember> members);

}  // namespace trajudge::io
