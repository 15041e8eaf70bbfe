#include "io/bag/folder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <compare>
#include <set>
#include <string>

#include "io/bag/container.hpp"
#include "io/yaml.hpp"
#include "trajudge/base/error.hpp"

namespace trajudge::io {
namespace {

namespace fs = std::filesystem;

/// "drive_10.db3.zstd" is part 10 of the recording "drive.db3".
struct PartName {
  explicit PartName(fs::path file) {
    if (file.extension() == ".zstd" || file.extension() == ".zst") file.replace_extension();
    recording = file.stem().string();
    const std::size_t mark = recording.find_last_not_of("0123456789");
    if (mark != std::string::npos && recording[mark] == '_') {
      std::from_chars(&recording[mark + 1], recording.data() + recording.size(), number);
      recording.resize(mark);
    }
    recording += file.extension().string();
  }

  auto operator<=>(const PartName&) const = default;

  std::string recording;
  std::int64_t number = -1;
};

/// Empty if there is no metadata that can be used. Nothing else in it is needed.
std::vector<fs::path> listed_files(const fs::path& folder, Warnings& warnings) {
  const fs::path metadata = folder / bag_metadata_name;
  if (!fs::is_regular_file(metadata)) return {};
  std::vector<fs::path> files;
  try {
    const YamlNode root = read_yaml(metadata);
    for (const auto& name :
         root.at("rosbag2_bagfile_information").at("relative_file_paths").as_list()) {
      // Up to version 3 the names begin with the folder's own, which may have changed since.
      const fs::path written = name.as_text();
      const bool as_written = written.is_relative() && !fs::exists(folder / written.filename()) &&
                              fs::exists(folder / written);
      files.push_back(folder / (as_written ? written : written.filename()));
    }
  } catch (const Error&) {
    files.clear();
  }
  for (fs::path& file : files) {
    const fs::path expanded = fs::path(file).replace_extension();
    if (file.extension() == ".zstd" && !fs::exists(file) && fs::exists(expanded)) file = expanded;
  }
  if (std::ranges::any_of(files, [](const fs::path& file) { return fs::exists(file); })) {
    return files;
  }
  warnings.add(fmt::format("{}: it lists none of the folder's files, so they are read without it",
                           metadata.string()));
  return {};
}

std::vector<fs::path> files_by_content(const fs::path& folder) {
  std::vector<fs::path> files;
  for (const fs::path& file : fs::directory_iterator(folder)) {
    const bool named_so = file.extension() == ".mcap" || file.extension() == ".db3";
    const bool hidden = file.filename().string().starts_with('.');
    if (!hidden && fs::is_regular_file(file) && (named_so || is_container(file))) {
      files.push_back(file);
    }
  }
  if (files.empty()) {
    throw Error(
        fmt::format("{}: the folder holds no MCAP, sqlite3 or ROS 1 bag; give one bag's folder",
                    folder.string()));
  }
  const auto part_name = [](const fs::path& file) { return PartName(file); };
  // Playing a compressed bag leaves each file's expanded twin beside it. Keep the twin alone.
  std::ranges::sort(files, {},
                    [](const fs::path& file) { return std::pair(PartName(file), file); });
  files.erase(std::ranges::unique(files, {}, part_name).begin(), files.end());

  const bool one_split = PartName(files.front()).recording == PartName(files.back()).recording &&
                         PartName(files.front()).number >= 0;
  if (files.size() > 1 && !one_split) {
    throw Error(fmt::format(
        "{}: the folder holds several recordings, such as {} and {}; give the file of one",
        folder.string(), files.front().filename().string(), files.back().filename().string()));
  }
  return files;
}

BagFiles files_in(const fs::path& folder, Warnings& warnings) {
  std::vector<fs::path> expected = listed_files(folder, warnings);
  if (expected.empty()) expected = files_by_content(folder);
  BagFiles files;
  std::set<fs::path> seen;
  for (const fs::path& file : expected) {
    if (!seen.insert(file).second) continue;
    constexpr std::uintmax_t shortest_header = 16;
    files.cut_off = !fs::exists(file) || fs::file_size(file) < shortest_header;
    if (files.cut_off) {
      warnings.add(fmt::format("{}: this part of the recording is {}; the others are read",
                               file.string(), fs::exists(file) ? "empty" : "missing"));
    } else {
      files.paths.push_back(file);
    }
  }
  return files;
}

}  // namespace

BagFiles find_bag_files(const fs::path& path, Warnings& warnings) {
  try {
    if (fs::is_directory(path)) return files_in(path, warnings);
    if (path.filename() != bag_metadata_name) return {{path}};
    return files_in(path.has_parent_path() ? path.parent_path() : ".", warnings);
  } catch (const fs::filesystem_error& error) {
    throw Error(
        fmt::format("{}: cannot be read: {}", error.path1().string(), error.code().message()));
  }
}

}  // namespace trajudge::io
