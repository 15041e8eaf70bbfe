#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "trajudge/io/cycle_log.hpp"
#include "trajudge/replay/recorded_drive.hpp"

namespace trajudge::io {

/// Driving that was recorded without candidates.
struct RecordedDrives {
  replay::Scenario scenario;          ///< The lanes, and any traffic.
  std::vector<replay::Track> tracks;  ///< The recording vehicle's; none in a CommonRoad file.
};

/// Reads a CommonRoad file, or odometry in a bag or a table together with its map. Empty for a log
/// that has candidates.
std::optional<RecordedDrives> read_recorded_drives(const std::filesystem::path& path,
                                                   const CycleLogOptions& options,
                                                   Warnings& warnings);

}  // namespace trajudge::io
