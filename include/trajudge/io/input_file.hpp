#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace trajudge::io {

inline constexpr std::size_t mebibyte = std::size_t{1} << 20U;

/// A file, pipe or device opened for reading; "-" is standard input. Every failure throws Error.
class InputFile {
 public:
  explicit InputFile(std::filesystem::path path);
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;
  ~InputFile();

  const std::filesystem::path& path() const { return path_; }

  /// In bytes. A pipe or device has none.
  std::optional<std::uint64_t> size() const { return size_; }

  /// Reads the next bytes, as many as are at hand, and returns their number: 0 at the end.
  std::size_t read(std::span<char> buffer);

  /// Fills `buffer` from `offset` on, unless the file ends first, and returns the number of bytes.
  std::size_t read_at(std::uint64_t offset, std::span<char> buffer) const;

 private:
  [[noreturn]] void fail() const;

  std::filesystem::path path_;
  int descriptor_;
  std::optional<std::uint64_t> size_;
};

/// Up to `count` bytes by which to recognise a file's format. Empty for a pipe or device, which
/// can be read only once and is left untouched.
std::string read_first_bytes(const std::filesystem::path& path, std::size_t count);

/// A whole file. Throws Error if it is longer than `max_bytes`.
std::string read_file(const std::filesystem::path& path, std::size_t max_bytes);

/// A whole UTF-8 file without its byte-order mark. Also throws Error for UTF-16 and binary data.
std::string read_text_file(const std::filesystem::path& path, std::size_t max_bytes);

/// Streams the lines of a UTF-8 file in memory that depends on the longest line only.
class LineReader {
 public:
  /// This many bytes before and after each line may be read, as vectorised parsers do.
  static constexpr std::size_t padding = 64;

  explicit LineReader(std::filesystem::path path, std::size_t max_line_bytes = 256 * mebibyte);

  /// The next line without its LF or CRLF, valid until the next call. Empty at the end.
  /// Throws Error for UTF-16, binary data or a line that is too long.
  std::optional<std::string_view> next();

  /// What follows the current line, as far as it has been read. It has the same padding.
  std::string_view unread() const {
    return std::string_view(buffer_).substr(begin_, end_ - begin_);
  }

  /// Passes over whole lines of unread().
  void skip(std::size_t bytes, std::size_t lines) {
    begin_ += bytes;
    line_number_ += lines;
  }

  /// Whether the current line had a line break. Only the last line can lack one.
  bool line_ended() const { return line_ended_; }

  /// Of the current line, from 1.
  std::size_t line_number() const { return line_number_; }

  /// "FILE:LINE" of the current line.
  std::string place() const;

  /// The share of the file up to the end of the current line; 0 for a pipe.
  double progress() const;

  const std::filesystem::path& path() const { return file_.path(); }

 private:
  /// Appends to the unread bytes. False at the end of the file.
  bool refill();

  InputFile file_;
  std::size_t max_line_bytes_;
  std::string buffer_ = std::string(padding, ' ');
  std::size_t begin_ = padding;  ///< The unread bytes of buffer_ are begin_ to end_.
  std::size_t end_ = padding;
  std::uint64_t bytes_read_ = 0;
  std::size_t line_number_ = 0;
  bool line_ended_ = true;
};

}  // namespace trajudge::io
