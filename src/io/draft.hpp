#pragma once

#include <filesystem>
#include <mutex>
#include <set>

namespace trajudge::io {

/// The temporary files and new folders of the process. One is made, removed or put in place only
/// under the lock, so that a signal finds the list true.
struct Unfinished {
  static Unfinished& all();

  /// Removes a file or an empty folder, if it is listed.
  void remove(const std::filesystem::path& path);

  std::recursive_mutex lock;
  std::set<std::filesystem::path> paths;
};

/// Throws Error with the cause in errno.
[[noreturn]] void fail_to_write(const std::filesystem::path& path);

std::filesystem::path temporary_beside(const std::filesystem::path& target);

/// The whole content of an output, not yet in its place.
class Draft {
 public:
  /// Takes over `descriptor` and `temporary`, which is empty if the file has no name.
  Draft(std::filesystem::path path, std::filesystem::path target, std::filesystem::path temporary,
        int descriptor);
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft();

  /// Gives it a temporary name and closes it: the last step that a full disk can refuse.
  void settle();

  void replace_target();

  const std::filesystem::path& path() const { return path_; }
  const std::filesystem::path& target() const { return target_; }

 private:
  std::filesystem::path path_;
  std::filesystem::path target_;
  std::filesystem::path temporary_;
  int descriptor_;
};

}  // namespace trajudge::io
