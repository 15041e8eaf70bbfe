#pragma once

#include <filesystem>
#include <memory>
#include <vector>

namespace trajudge::io {

class Draft;

/// Outputs that appear all together or not at all. While a group lives, it holds back each
/// OutputFile that its thread commits. A group within a group hands its own to the outer one.
class OutputGroup {
 public:
  OutputGroup();
  OutputGroup(const OutputGroup&) = delete;
  OutputGroup& operator=(const OutputGroup&) = delete;
  ~OutputGroup();

  /// Makes a folder, with any missing ones above it. They are removed again without a commit().
  void make_folder(const std::filesystem::path& folder);

  /// Puts all that it holds in place. Throws Error.
  void commit();

 private:
  friend class OutputFile;

  void add(std::unique_ptr<Draft> draft);

  OutputGroup* outer_;
  std::vector<std::unique_ptr<Draft>> drafts_;
  std::vector<std::filesystem::path> folders_;
};

/// For a process that is about to die of a signal: removes what no commit has put in place, and
/// halts every thread that goes on writing. It takes a lock, so a signal handler must not call it.
void abandon_outputs();

}  // namespace trajudge::io
