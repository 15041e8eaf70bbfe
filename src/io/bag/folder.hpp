#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "trajudge/base/warnings.hpp"

namespace trajudge::io {

inline constexpr std::string_view bag_metadata_name = "metadata.yaml";

struct BagFiles {
  std::vector<std::filesystem::path> paths;  ///< In the order of recording.
  bool cut_off = false;                      ///< The last file is missing or empty.
};

/// The files of the recording at `path`, which is a folder, its metadata.yaml or one file.
/// Throws Error for a folder that holds no recording, or several.
BagFiles find_bag_files(const std::filesystem::path& path, Warnings& warnings);

}  // namespace trajudge::io
