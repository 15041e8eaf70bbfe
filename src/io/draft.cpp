#include "io/draft.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <random>
#include <system_error>
#include <utility>

#include "trajudge/base/error.hpp"

namespace trajudge::io {

namespace fs = std::filesystem;

Unfinished& Unfinished::all() {
  static Unfinished unfinished;
  return unfinished;
}

void Unfinished::remove(const fs::path& path) {
  const std::scoped_lock locked(lock);
  if (paths.erase(path) > 0) static_cast<void>(std::remove(path.c_str()));
}

void fail_to_write(const fs::path& path) {
  const std::string cause = std::generic_category().message(errno);
  throw Error(fmt::format("{}: cannot be written: {}", path.string(), cause));
}

fs::path temporary_beside(const fs::path& target) {
  return target.parent_path() / fmt::format(".trajudge-{:08x}.part", std::random_device{}());
}

Draft::Draft(fs::path path, fs::path target, fs::path temporary, int descriptor)
    : path_(std::move(path)),
      target_(std::move(target)),
      temporary_(std::move(temporary)),
      descriptor_(descriptor) {}

Draft::~Draft() {
  if (descriptor_ >= 0) close(descriptor_);
  Unfinished::all().remove(temporary_);
}

void Draft::settle() {
  if (temporary_.empty()) {
    const fs::path name = temporary_beside(target_);
    const std::string unnamed = fmt::format("/proc/self/fd/{}", descriptor_);
    const std::scoped_lock locked(Unfinished::all().lock);
    if (linkat(AT_FDCWD, unnamed.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) != 0) {
      fail_to_write(path_);
    }
    Unfinished::all().paths.insert(temporary_ = name);
  }
  if (descriptor_ >= 0 && close(std::exchange(descriptor_, -1)) != 0) fail_to_write(path_);
}

void Draft::replace_target() {
  const std::scoped_lock locked(Unfinished::all().lock);
  if (std::rename(temporary_.c_str(), target_.c_str()) != 0) fail_to_write(path_);
  Unfinished::all().paths.erase(temporary_);
}

}  // namespace trajudge::io
