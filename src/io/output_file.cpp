#include "trajudge/io/output_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <random>
#include <system_error>
#include <utility>

#include "base/interruption.hpp"
#include "trajudge/base/error.hpp"

namespace trajudge::io {
namespace {

namespace fs = std::filesystem;

constexpr mode_t default_permissions = 0666;  // less the umask

fs::path temporary_beside(const fs::path& target) {
  return target.parent_path() / fmt::format(".trajudge-{:08x}.part", std::random_device{}());
}

}  // namespace

OutputFile::OutputFile(fs::path path) : path_(std::move(path)) {
  struct stat existing{};
  const bool exists = stat(path_.c_str(), &existing) == 0;
  int descriptor = -1;
  if (exists && !S_ISREG(existing.st_mode)) {
    descriptor = open(path_.c_str(), O_WRONLY | O_CLOEXEC);
  } else {
    if (exists && access(path_.c_str(), W_OK) != 0) fail();
    std::error_code error;
    target_ = fs::weakly_canonical(fs::absolute(path_, error), error);
    // A file without a name leaves nothing behind if the process is killed. Naming it later
    // needs /proc, and not every file system has such files.
    if (access("/proc/self/fd", F_OK) == 0) {
      descriptor = open(target_.parent_path().c_str(), O_WRONLY | O_CLOEXEC | O_TMPFILE,
                        default_permissions);
    }
    if (descriptor < 0) {
      temporary_ = temporary_beside(target_);
      descriptor =
          open(temporary_.c_str(), O_WRONLY | O_CLOEXEC | O_CREAT | O_EXCL, default_permissions);
    }
    if (descriptor >= 0 && exists) fchmod(descriptor, existing.st_mode & ACCESSPERMS);
  }
  if (descriptor >= 0) file_ = fdopen(descriptor, "wb");
  if (file_ == nullptr) fail();
}

OutputFile::~OutputFile() {
  if (file_ != nullptr) static_cast<void>(std::fclose(file_));
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void OutputFile::write(std::string_view bytes) {
  allow_interruption();
  if (!bytes.empty() && std::fwrite(bytes.data(), bytes.size(), 1, file_) != 1) fail();
  size_ += bytes.size();
}

void OutputFile::commit() {
  if (std::fflush(file_) != 0) fail();
  if (!target_.empty() && temporary_.empty()) {
    temporary_ = temporary_beside(target_);
    const std::string unnamed = fmt::format("/proc/self/fd/{}", fileno(file_));
    if (linkat(AT_FDCWD, unnamed.c_str(), AT_FDCWD, temporary_.c_str(), AT_SYMLINK_FOLLOW) != 0) {
      fail();
    }
  }
  if (std::fclose(std::exchange(file_, nullptr)) != 0) fail();
  if (!target_.empty() && std::rename(temporary_.c_str(), target_.c_str()) != 0) fail();
  temporary_.clear();
}

void OutputFile::fail() const {
  const std::string cause = std::generic_category().message(errno);
  throw Error(fmt::format("{}: cannot be written: {}", path_.string(), cause));
}

}  // namespace trajudge::io
