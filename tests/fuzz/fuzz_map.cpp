// An occupancy map's YAML file and its image. A PNG may come as its chunks: see packed_png.

#include <zlib.h>
#include <span>
#include <string>
#include "input.hpp"
#include "trajudge/io/map.hpp"

namespace trajudge::fuzz {

namespace {

std::string big_endian(std::size_t number) {
  return {static_cast<char>(number >> 24U), static_cast<char>(number >> 16U),
          static_cast<char>(number >> 8U), static_cast<char>(number)};
}

Bytef* bytes_of(std::string& text) { return reinterpret_cast<Bytef*>(text.data()); }

/// Gives each chunk, which is its type and plain content, the length, compression and checksum
/// that a fuzzer would never guess.
std::string packed_png(std::span<const std::string_view> chunks) {
  std::string png = "\x89PNG\r\n\x1A\n";
  for (const std::string_view plain : chunks) {
    std::string chunk(plain);
    if (chunk.starts_with("IDAT")) {
      uLongf size = compressBound(chunk.size());
      std::string packed(size, '\0');
      compress2(bytes_of(packed), &size, bytes_of(chunk) + 4, chunk.size() - 4, Z_NO_COMPRESSION);
      chunk = "IDAT" + packed.substr(0, size);
    }
    png += big_endian(chunk.size() - 4) + chunk;
    png += big_endian(crc32_z(0, bytes_of(chunk), chunk.size()));
  }
  return png;
}

}  // namespace

void read(std::string_view input, Warnings& warnings) {
  const auto parts = parts_of(input, 2);
  // These could spell the path of a file outside the folder.
  if (parts[0].find_first_of("/\\") != std::string_view::npos) return;
  save("image",
       parts.size() == 2 ? std::string(parts[1]) : packed_png(std::span(parts).subspan(1)));
  io::read_map(save("map.yaml", parts[0]), warnings);
}

}  // namespace trajudge::fuzz
