#pragma once

#include <span>

#include "trajudge/io/output_file.hpp"
#include "trajudge/replay/drive.hpp"

namespace trajudge::io {

/// A line of JSON for each step, with its time, true pose and command.
void write_drive_log(OutputFile& file, std::span<const replay::DriveStep> steps);

}  // namespace trajudge::io
