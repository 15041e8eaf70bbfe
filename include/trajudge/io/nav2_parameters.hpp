#pragma once

#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "trajudge/base/parameters.hpp"
#include "trajudge/base/warnings.hpp"

namespace trajudge::io {

/// What Nav2 parameter files say about DWB, under the keys that critics::DwbPlanner takes.
struct Nav2Parameters {
  ParameterTree tree;
  /// The names of the file's blocks, such as "FollowPath.", and what stands for each in `tree`.
  std::vector<std::pair<std::string, std::string>> prefixes;

  /// The key in `tree` for one that the user wrote, with or without the names above it.
  std::string key_for(std::string key) const;

  /// Takes each value of `overrides`, under key_for() its key.
  void set(const ParameterTree& overrides);
};

/// Reads `files` in order, and then `overrides`. With no file it starts from Nav2's stock settings.
/// Throws Error, naming the controllers that there are, if none is DWB.
Nav2Parameters read_nav2_parameters(const std::vector<std::filesystem::path>& files,
                                    const std::vector<std::string>& overrides, Warnings& warnings);

}  // namespace trajudge::io
