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

[[noreturn]] void fail_to_expand() {
  throw Error("cannot be expanded into a temporary file: " +
              std::generic_category().message(errno) + "; set TMPDIR to a folder with room");
}

}  // namespace

BagFile::BagFile(std::filesystem::path path)
    : path_(std::move(path)), input_(std::in_place, path_) {
  size_ = input_->size().value_or(0);
}

BagFile::~BagFile() {
  if (output_ >= 0) ::close(output_);
}

std::unique_ptr<BagFile> BagFile::temporary() {
  std::error_code error;
  std::string name = std::filesystem::temp_directory_path(error) / "trajudge-XXXXXX";
  std::unique_ptr<BagFile> file(new BagFile);
  errno = error.value();
  if (!error) file->output_ = mkostemp(name.data(), O_CLOEXEC);
  if (file->output_ < 0) fail_to_expand();
  file->input_.emplace(name);
  unlink(name.c_str());
  return file;
}

std::size_t BagFile::read(std::uint64_t offset, std::span<char> out) {
  if (offset >= size_ || out.empty()) return 0;
  if (!input_) input_.emplace(path_);
  return input_->read_at(offset, out.first(std::min<std::uint64_t>(out.size(), size_ - offset)));
}

std::string BagFile::read(std::uint64_t offset, std::size_t count) {
  std::string bytes(count, '\0');
  bytes.resize(read(offset, bytes));
  return bytes;
}

void BagFile::append(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = write(output_, bytes.data(), bytes.size());
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) fail_to_expand();
    size_ += static_cast<std::size_t>(count);
    bytes.remove_prefix(static_cast<std::size_t>(count));
  }
}

void BagFile::close() {
  if (!path_.empty()) input_.reset();
}

}  // namespace trajudge::io
