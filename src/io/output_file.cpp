#include "trajudge/io/output_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <optional>
#include <system_error>
#include <utility>

#include "base/interruption.hpp"
#include "io/draft.hpp"
#include "trajudge/io/output_group.hpp"

namespace trajudge::io {
namespace {

namespace fs = std::filesystem;

constexpr mode_t default_permissions = 0666;  // less the umask

/// Standard output or error, if the shell has pointed it at this file, as in `/dev/stdout >> log`.
std::optional<int> stream_into(const struct stat& file) {
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
    struct stat own{};
    if (fstat(stream, &own) == 0 && own.st_dev == file.st_dev && own.st_ino == file.st_ino) {
      return stream;
    }
  }
  return std::nullopt;
}

}  // namespace

OutputFile::OutputFile(fs::path path) : path_(std::move(path)) {
  struct stat existing{};
  const bool exists = stat(path_.c_str(), &existing) == 0;
  int descriptor = -1;
  if (const std::optional<int> stream = exists ? stream_into(existing) : std::nullopt) {
    descriptor = fcntl(*stream, F_DUPFD_CLOEXEC, 0);
  } else if (exists && !S_ISREG(existing.st_mode)) {
    descriptor = open(path_.c_str(), O_WRONLY | O_CLOEXEC);
  } else {
    if (exists && access(path_.c_str(), W_OK) != 0) fail();
    std::error_code error;
    target_ = fs::weakly_canonical(fs::absolute(path_, error), error);
    if (error) {
      errno = error.value();
      fail();
    }
    // A file without a name leaves nothing behind if the process is killed. Naming it later
    // needs /proc, and not every file system has such files.
    if (access("/proc/self/fd", F_OK) == 0) {
      descriptor = open(target_.parent_path().c_str(), O_WRONLY | O_CLOEXEC | O_TMPFILE,
                        default_permissions);
    }
    if (descriptor < 0) {
      temporary_ = temporary_beside(target_);
      const std::scoped_lock locked(Unfinished::all().lock);
      descriptor =
          open(temporary_.c_str(), O_WRONLY | O_CLOEXEC | O_CREAT | O_EXCL, default_permissions);
      if (descriptor >= 0) Unfinished::all().paths.insert(temporary_);
    }
    if (descriptor >= 0 && exists) fchmod(descriptor, existing.st_mode & ACCESSPERMS);
  }
  if (descriptor >= 0) file_ = fdopen(descriptor, "wb");
  if (file_ == nullptr) fail();
}

OutputFile::~OutputFile() {
  if (file_ != nullptr) static_cast<void>(std::fclose(file_));
  Unfinished::all().remove(temporary_);
}

void OutputFile::write(std::string_view bytes) {
  allow_interruption();
  if (!bytes.empty() && std::fwrite(bytes.data(), bytes.size(), 1, file_) != 1) fail();
  size_ += bytes.size();
}

void OutputFile::commit() {
  std::unique_ptr<Draft> draft;
  if (!target_.empty()) {
    const int descriptor = fcntl(fileno(file_), F_DUPFD_CLOEXEC, 0);
    if (descriptor < 0) fail();
    draft = std::make_unique<Draft>(path_, target_, std::exchange(temporary_, {}), descriptor);
  }
  if (std::fclose(std::exchange(file_, nullptr)) != 0) fail();
  if (!draft) return;
  OutputGroup alone;
  alone.add(std::move(draft));
  alone.commit();
}

void OutputFile::fail() const { fail_to_write(path_); }

}  // namespace trajudge::io
