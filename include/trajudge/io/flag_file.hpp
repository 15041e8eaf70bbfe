#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace trajudge::io {

/// A flag without its dashes, and the words that would follow it.
struct SavedFlag {
  std::string name;
  std::vector<std::string> words;
};

/// Reads a JSON object of flags. Those that are null are left out.
std::vector<SavedFlag> read_flags(const std::filesystem::path& path);

}  // namespace trajudge::io
