#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "trajudge/io/input_file.hpp"

namespace trajudge::io {

/// A file of a recording, or the temporary file that a compressed one is expanded into.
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
  std::optional<InputFile> input_;
  int output_ = -1;  ///< The descriptor through which a temporary file is written.
};

}  // namespace trajudge::io
