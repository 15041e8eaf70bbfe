#include "io/bag/bag_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <utility>

#include "trajudge/base/error.hpp"

namespace trajudge::io {
namespace {

[[noreturn]] void fail_to_read() {
  throw Error("cannot be read: " + std::generic_category().message(errno));
}

[[noreturn]] void fail_to_expand() {
  throw Error("cannot be expanded into a temporary file: " +
              std::generic_category().message(errno) + "; set TMPDIR to a folder with room");
}

}  // namespace

BagFile::BagFile(std::filesystem::path path) : path_(std::move(path)) {
  std::error_code error;
  size_ = std::filesystem::file_size(path_, error);
  if (error) throw Error("cannot be read: " + error.message());
}

BagFile::~BagFile() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

std::unique_ptr<BagFile> BagFile::temporary() {
  std::error_code error;
  std::string name = std::filesystem::temp_directory_path(error) / "trajudge-XXXXXX";
  errno = error.value();
  std::unique_ptr<BagFile> file(new BagFile);
  if (!error) file->descriptor_ = mkostemp(name.data(), O_CLOEXEC);
  if (file->descriptor_ < 0) fail_to_expand();
  unlink(name.c_str());
  return file;
}

std::size_t BagFile::read(std::uint64_t offset, std::span<char> out) {
  if (descriptor_ < 0) descriptor_ = open(path_.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor_ < 0) fail_to_read();
  const std::size_t wanted = std::min<std::uint64_t>(out.size(), size_ - std::min(offset, size_));
  std::size_t done = 0;
  while (done < wanted) {
    const ssize_t count =
        pread(descriptor_, &out[done], wanted - done, static_cast<off_t>(offset + done));
    if (count == 0) break;
    if (count < 0 && errno != EINTR) fail_to_read();
    if (count > 0) done += static_cast<std::size_t>(count);
  }
  return done;
}

std::string BagFile::read(std::uint64_t offset, std::size_t count) {
  std::string bytes(count, '\0');
  bytes.resize(read(offset, bytes));
  return bytes;
}

void BagFile::append(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = write(descriptor_, bytes.data(), bytes.size());
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) fail_to_expand();
    size_ += static_cast<std::size_t>(count);
    bytes.remove_prefix(static_cast<std::size_t>(count));
  }
}

void BagFile::close() {
  if (descriptor_ >= 0 && !path_.empty()) ::close(std::exchange(descriptor_, -1));
}

}  // namespace trajudge::io
