// On minizip rather than libzip, which loads a cryptography library at every start of the program.
#include "trajudge/io/zip.hpp"

#include <fmt/format.h>
#include <minizip/unzip.h>
#include <minizip/zip.h>

#include <algorithm>
#include <array>
#include <memory>

#include "trajudge/base/error.hpp"
#include "trajudge/io/output_file.hpp"

namespace trajudge::io {
namespace {

/// An archive may unpack to this much, plus `max_expansion` times its size.
constexpr std::uint64_t free_bytes = 128 * mebibyte;
constexpr std::uint64_t max_expansion = 100;

/// minizip counts the bytes of one call in an int.
constexpr std::size_t piece_bytes = 16 * mebibyte;

/// Reads the current member to its end, whatever size it claims. False if it is damaged.
bool unpack(unzFile archive, std::string& content) {
  if (unzOpenCurrentFile(archive) != UNZ_OK) return false;
  std::array<char, 1U << 16U> buffer;
  int count = 0;
  while ((count = unzReadCurrentFile(archive, buffer.data(), buffer.size())) > 0) {
    content.append(buffer.data(), static_cast<std::size_t>(count));
  }
  return unzCloseCurrentFile(archive) == UNZ_OK && count == 0;
}

/// minizip seeks back to finish each header, which OutputFile cannot do.
struct MemoryFile {
  std::string bytes;
  std::size_t position = 0;

  zlib_filefunc64_def callbacks() {
    return {.zopen64_file = [](voidpf self, const void*, int) { return self; },
            .zwrite_file =
                [](voidpf self, voidpf, const void* data, uLong size) {
                  auto& file = *static_cast<MemoryFile*>(self);
                  file.bytes.replace(file.position, size, static_cast<const char*>(data), size);
                  file.position += size;
                  return size;
                },
            .ztell64_file = [](voidpf self, voidpf) -> ZPOS64_T {
              return static_cast<MemoryFile*>(self)->position;
            },
            .zseek64_file =
                [](voidpf self, voidpf, ZPOS64_T offset, int origin) {
                  static_cast<MemoryFile*>(self)->position = offset;
                  return origin == ZLIB_FILEFUNC_SEEK_SET ? 0L : -1L;
                },
            .zclose_file = [](voidpf, voidpf) { return 0; },
            .zerror_file = [](voidpf, voidpf) { return 0; },
            .opaque = this};
  }
};

bool pack(zipFile archive, const ZipMember& member) {
  const zip_fileinfo earliest_date{.tmz_date = {.tm_mday = 1, .tm_year = 1980}};
  constexpr uLong utf8_names = 1U << 11U;
  const int zip64 = member.content.size() >= 2048 * mebibyte ? 1 : 0;
  if (zipOpenNewFileInZip4_64(archive, member.name.c_str(), &earliest_date, nullptr, 0, nullptr, 0,
                              nullptr, member.compressed ? Z_DEFLATED : 0,
                              member.compressed ? Z_BEST_SPEED : 0, 0, -MAX_WBITS, DEF_MEM_LEVEL,
                              Z_DEFAULT_STRATEGY, nullptr, 0, 0, utf8_names, zip64) != ZIP_OK) {
    return false;
  }
  for (std::size_t at = 0; at < member.content.size(); at += piece_bytes) {
    const auto size = static_cast<unsigned>(std::min(piece_bytes, member.content.size() - at));
    if (zipWriteInFileInZip(archive, &member.content[at], size) != ZIP_OK) return false;
  }
  return zipCloseFileInZip(archive) == ZIP_OK;
}

}  // namespace

bool is_zip(std::string_view first_bytes) {
  return first_bytes.starts_with("PK\x03\x04") || first_bytes.starts_with("PK\x05\x06");
}

std::vector<ZipMember> read_zip(const std::filesystem::path& path, std::size_t max_bytes) {
  const auto refusal = [&](std::string_view cause) {
    return Error(fmt::format("{}: {}", path.string(), cause));
  };
  if (!is_zip(read_first_bytes(path, 4))) throw refusal("this is not a zip archive");
  const std::unique_ptr<void, int (*)(unzFile)> archive(unzOpen64(path.c_str()), unzClose);
  if (!archive) throw refusal("the zip archive is empty, damaged or cut short");

  const auto for_each_member = [&](const auto& visit) {
    for (int status = unzGoToFirstFile(archive.get()); status != UNZ_END_OF_LIST_OF_FILE;
         status = unzGoToNextFile(archive.get())) {
      unz_file_info64 info{};
      std::array<char, 4096> name{};
      if (status != UNZ_OK ||
          unzGetCurrentFileInfo64(archive.get(), &info, name.data(), name.size() - 1, nullptr, 0,
                                  nullptr, 0) != UNZ_OK) {
        throw refusal("the zip archive's list of members is damaged");
      }
      visit(name.data(), info);
    }
  };

  // minizip unpacks no more than the stated sizes, so a bomb is known before anything is unpacked.
  const std::uint64_t size = InputFile(path).size().value_or(0);
  const std::uint64_t limit = std::min<std::uint64_t>(max_bytes, free_bytes + max_expansion * size);
  std::uint64_t room = limit;
  for_each_member([&](const char* name, const unz_file_info64& info) {
    if ((info.flag & 1U) != 0) throw refusal(fmt::format("'{}' is encrypted", name));
    if (info.uncompressed_size > room) {
      throw refusal(
          fmt::format("the archive unpacks to more than {} bytes, the limit for its size", limit));
    }
    room -= info.uncompressed_size;
  });

  std::vector<ZipMember> members;
  for_each_member([&](const char* name, const unz_file_info64& info) {
    auto& member = members.emplace_back(name, "", info.compression_method != 0);
    member.content.reserve(std::min<std::size_t>(info.uncompressed_size, 256 * mebibyte));
    if (!unpack(archive.get(), member.content) || member.content.size() != info.uncompressed_size) {
      throw refusal(fmt::format("'{}' is damaged, or packed by a method other than deflate", name));
    }
  });
  return members;
}

void write_zip(const std::filesystem::path& path, std::span<const ZipMember> members) {
  MemoryFile memory;
  auto callbacks = memory.callbacks();
  zipFile archive = zipOpen2_64("", APPEND_STATUS_CREATE, nullptr, &callbacks);
  const bool packed =
      std::ranges::all_of(members, [&](const ZipMember& member) { return pack(archive, member); });
  if (zipClose(archive, nullptr) != ZIP_OK || !packed) {
    throw Error(fmt::format("{}: the zip archive could not be packed", path.string()));
  }
  OutputFile file(path);
  file.write(memory.bytes);
  file.commit();
}

}  // namespace trajudge::io
