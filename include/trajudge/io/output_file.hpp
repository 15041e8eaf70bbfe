#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <string_view>

namespace trajudge::io {

/// A file that appears whole or not at all: until commit(), whatever `path` held is untouched.
/// A device or pipe, such as /dev/stdout, is written directly. Every failure throws Error.
class OutputFile {
 public:
  explicit OutputFile(std::filesystem::path path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::string_view bytes);

  /// Bytes written so far.
  std::uint64_t size() const { return size_; }

  void commit();

 private:
  [[noreturn]] void fail() const;

  std::filesystem::path path_;
  std::filesystem::path target_;     ///< `path_` with links followed; empty for a device or pipe.
  std::filesystem::path temporary_;  ///< The content's name until commit(), while it has one.
  std::FILE* file_ = nullptr;
  std::uint64_t size_ = 0;
};

}  // namespace trajudge::io
