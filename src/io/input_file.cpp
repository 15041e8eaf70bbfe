#include "trajudge/io/input_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <system_error>
#include <utility>

#include "base/interruption.hpp"
#include "trajudge/base/error.hpp"

namespace trajudge::io {
namespace {

namespace fs = std::filesystem;
using namespace std::string_view_literals;

/// Large enough to make system calls rare, small enough to stay in the cache.
constexpr std::size_t block_bytes = mebibyte / 4;

/// How much of a file's start is searched for signs that it is not text.
constexpr std::size_t inspected_bytes = 512;

constexpr std::string_view utf8_mark = "\xEF\xBB\xBF";

struct Signature {
  std::string_view first_bytes;
  std::string_view problem;
};

constexpr std::array<Signature, 9> signatures{{
    {"\xFF\xFE\0\0"sv, "is UTF-32 text; save it as UTF-8"},
    {"\xFF\xFE", "is UTF-16 text; save it as UTF-8"},
    {"\xFE\xFF", "is UTF-16 text; save it as UTF-8"},
    {"\x1F\x8B", "is compressed with gzip; unpack it first"},
    {"\x28\xB5\x2F\xFD", "is compressed with zstd; unpack it first"},
    {"PK\x03\x04", "is a zip archive; unpack it first"},
    {"\x89MCAP", "is an MCAP recording where text is needed; a bag cannot come through a pipe"},
    {"SQLite format 3", "is a sqlite3 database where text is needed"},
    {"#ROSBAG V", "is a ROS 1 bag where text is needed"},
}};

void require_text(const fs::path& path, std::string_view start) {
  for (const auto& [first_bytes, problem] : signatures) {
    if (start.starts_with(first_bytes)) throw Error(fmt::format("{}: {}", path.string(), problem));
  }
  if (start.substr(0, inspected_bytes).find('\0') != std::string_view::npos) {
    throw Error(fmt::format(
        "{}: holds zero bytes, so it is binary data or UTF-16; give a file of UTF-8 text",
        path.string()));
  }
}

std::string format_size(std::size_t bytes) {
  return bytes % mebibyte == 0 ? fmt::format("{} MiB", bytes / mebibyte)
                               : fmt::format("{} bytes", bytes);
}

std::string_view remedy_for(int error) {
  switch (error) {
    case ENOENT:
    case ENOTDIR:
      return "; check the path";
    case EACCES:
      return "; check its permissions";
    default:
      return "";
  }
}

/// Repeats a system call that a signal interrupted, unless the caller wants to stop.
template <class Call>
ssize_t uninterrupted(const Call& call) {
  for (bool signalled = false;; signalled = true) {
    allow_interruption(signalled);
    if (const ssize_t result = call(); result >= 0 || errno != EINTR) return result;
  }
}

}  // namespace

InputFile::InputFile(fs::path path)
    : path_(std::move(path)),
      descriptor_(path_ == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                               : open(path_.c_str(), O_RDONLY | O_CLOEXEC)) {
  if (descriptor_ < 0) fail();
  struct stat status{};
  if (fstat(descriptor_, &status) == 0 && S_ISREG(status.st_mode)) size_ = status.st_size;
  if (S_ISDIR(status.st_mode)) {
    close(descriptor_);
    throw Error(fmt::format("{}: is a folder; name a file", path_.string()));
  }
}

InputFile::~InputFile() { close(descriptor_); }

// NOLINTNEXTLINE(readability-make-member-function-const): it moves the file's position.
std::size_t InputFile::read(std::span<char> buffer) {
  const ssize_t count =
      uninterrupted([&] { return ::read(descriptor_, buffer.data(), buffer.size()); });
  if (count < 0) fail();
  return static_cast<std::size_t>(count);
}

std::size_t InputFile::read_at(std::uint64_t offset, std::span<char> buffer) const {
  std::size_t filled = 0;
  while (filled < buffer.size()) {
    const ssize_t count = uninterrupted([&] {
      return pread(descriptor_, &buffer[filled], buffer.size() - filled,
                   static_cast<off_t>(offset + filled));
    });
    if (count < 0) fail();
    if (count == 0) break;
    filled += static_cast<std::size_t>(count);
  }
  return filled;
}

void InputFile::fail() const {
  const int error = errno;
  throw Error(fmt::format("{}: cannot be read: {}{}", path_.string(),
                          std::generic_category().message(error), remedy_for(error)));
}

std::string read_first_bytes(const fs::path& path, std::size_t count) {
  // Even opening a named pipe and closing it again would cut off its writer.
  std::error_code ignored;
  if (fs::is_other(path, ignored)) return {};
  const InputFile file(path);
  std::string bytes(file.size() ? count : 0, '\0');
  bytes.resize(file.read_at(0, bytes));
  return bytes;
}

std::string read_file(const fs::path& path, std::size_t max_bytes) {
  const auto require_fits = [&](std::uint64_t size) {
    if (size <= max_bytes) return;
    throw Error(fmt::format("{}: is larger than the {} allowed for its kind; is it the right file?",
                            path.string(), format_size(max_bytes)));
  };
  InputFile file(path);
  require_fits(file.size().value_or(0));
  // One spare byte lets the read that finds the end do so without growing the string.
  std::string bytes(file.size().value_or(0) + 1, '\0');
  std::size_t filled = 0;
  while (const std::size_t count = file.read(std::span(bytes).subspan(filled))) {
    filled += count;
    require_fits(filled);
    if (filled == bytes.size()) bytes.resize(filled + block_bytes);
  }
  bytes.resize(filled);
  return bytes;
}

std::string read_text_file(const fs::path& path, std::size_t max_bytes) {
  std::string text = read_file(path, max_bytes);
  require_text(path, text);
  if (text.starts_with(utf8_mark)) text.erase(0, utf8_mark.size());
  return text;
}

LineReader::LineReader(fs::path path, std::size_t max_line_bytes)
    : file_(std::move(path)), max_line_bytes_(max_line_bytes) {}

std::optional<std::string_view> LineReader::next() {
  std::size_t length = unread().find('\n');
  while (length == std::string_view::npos && unread().size() <= max_line_bytes_) {
    const std::size_t searched = unread().size();
    if (!refill()) break;
    if (line_number_ == 0) require_text(path(), unread());
    length = unread().find('\n', searched);
  }
  if (unread().empty()) return std::nullopt;

  std::string_view line = unread().substr(0, length);
  ++line_number_;
  if (line.size() > max_line_bytes_) {
    throw Error(fmt::format("{}: the line is longer than the {} allowed; is it the right file?",
                            place(), format_size(max_line_bytes_)));
  }
  line_ended_ = length != std::string_view::npos;
  begin_ += line.size() + (line_ended_ ? 1 : 0);
  if (line.ends_with('\r')) line.remove_suffix(1);
  // Files that were joined have a mark in the middle too.
  if (line.starts_with(utf8_mark)) line.remove_prefix(utf8_mark.size());
  return line;
}

bool LineReader::refill() {
  if (begin_ > padding) std::memmove(&buffer_[padding], &buffer_[begin_], end_ - begin_);
  end_ -= std::exchange(begin_, padding) - padding;
  // Doubling further would copy a very long line again and again.
  if (end_ > 32 * mebibyte)
    buffer_.reserve(std::min(max_line_bytes_, 256 * mebibyte) + 2 * (block_bytes + padding));
  buffer_.resize(std::max(buffer_.size(), end_ + block_bytes + padding));
  const std::size_t count = file_.read(std::span(buffer_).subspan(end_, block_bytes));
  end_ += count;
  bytes_read_ += count;
  return count > 0;
}

std::string LineReader::place() const {
  return fmt::format("{}:{}", path().string(), line_number_);
}

double LineReader::progress() const {
  if (file_.size().value_or(0) == 0) return 0;
  const std::uint64_t consumed = bytes_read_ - (end_ - begin_);
  return std::min(1.0, static_cast<double>(consumed) / static_cast<double>(*file_.size()));
}

}  // namespace trajudge::io
