#pragma once

#include <filesystem>

#include "trajudge/base/warnings.hpp"
#include "trajudge/replay/scenario.hpp"

namespace trajudge::io {

/// Reads a CommonRoad XML scenario of version 2018b or 2020a, as docs/formats/commonroad.md
/// describes it. Throws Error with the line and the cause.
replay::Scenario read_commonroad(const std::filesystem::path& path, Warnings& warnings);

}  // namespace trajudge::io
