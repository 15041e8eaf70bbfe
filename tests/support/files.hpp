#pragma once

#include <filesystem>
#include <string_view>

namespace trajudge::testing {

/// The folder of reference cases and real data. Tests skip themselves if it does not exist.
std::filesystem::path shared_dir();

/// A new folder that is removed with its content at the end of the scope.
class ScratchDir {
 public:
  ScratchDir();
  ScratchDir(const ScratchDir&) = delete;
  ScratchDir& operator=(const ScratchDir&) = delete;
  ~ScratchDir();

  const std::filesystem::path& path() const { return path_; }

  /// Writes a file in the folder and returns its path.
  std::filesystem::path write(const std::filesystem::path& name, std::string_view content) const;

 private:
  std::filesystem::path path_;
};

}  // namespace trajudge::testing
