#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "trajudge/base/warnings.hpp"
#include "trajudge/critics/episodes.hpp"
#include "trajudge/critics/oscillation_critic.hpp"

namespace trajudge::io {

struct OscillationParameters {
  critics::OscillationOptions critic;
  critics::EpisodeOptions episodes;
};

/// Takes the critic's keys from its block in a Nav2 file, or from the top level, and the detector's
/// from "episodes". In `overrides`, the critic's keys may have any prefix.
OscillationParameters read_oscillation_parameters(const std::vector<std::filesystem::path>& files,
                                                  const std::vector<std::string>& overrides,
                                                  Warnings& warnings);

}  // namespace trajudge::io
