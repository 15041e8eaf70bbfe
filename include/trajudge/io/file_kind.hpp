#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

namespace trajudge::io {

enum class FileKind : std::uint8_t {
  bag,
  cycles,  ///< JSON Lines of candidates.
  steps,   ///< JSON Lines of commands and odometry.
  queries,
  table,
  arrays,  ///< .npy or .npz
  result,  ///< From --save_results.
  lanelet_map,
  occupancy_map,
  route,
  parameters,
  urdf,
  commonroad,
};

/// Its name in the enumeration.
std::string_view to_string(FileKind kind);

/// By content. Text that is nothing else is a table. Throws Error for a pipe, and for JSON, XML or
/// YAML that is broken or of no kind above.
FileKind kind_of_file(const std::filesystem::path& path);

/// Whether text that begins so holds JSON objects, after any comments.
bool starts_as_json(std::string_view start);

}  // namespace trajudge::io
