#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace trajudge::io {

/// A file to read at any offset. Its errors do not name it: Recording adds the name.
class BagFile {
 public:
  explicit BagFile(std::filesystem::path path);
  BagFile(const BagFile&) = delete;
  BagFile& operator=(const BagFile&) = delete;
  ~BagFile();

  /// An empty file in the folder for temporary files. It has no name, so nothing is left behind.
  static std::unique_ptr<BagFile> temporary();

  /// Empty for a temporary file.
  const std::filesystem::path& path() const { return path_; }
  std::uint64_t size() const { return size_; }

  /// Fills `out`, or as much of it as the file has from `offset` on, and returns how much.
  std::size_t read(std::uint64_t offset, std::span<char> out);
  std::string read(std::uint64_t offset, std::size_t count);

  /// Only for a temporary file.
  void append(std::string_view bytes);

  /// Gives up the descriptor until the next read: a recording may have thousands of files.
  void close();

 private:
  BagFile() = default;

  std::filesystem::path path_;
  std::uint64_t size_ = 0;
  int descriptor_ = -1;
};

}  // namespace trajudge::io
