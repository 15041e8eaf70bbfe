#pragma once

#include <span>
#include <string>

#include "trajudge/io/json_writer.hpp"
#include "trajudge/replay/drive.hpp"
#include "trajudge/report/figures.hpp"
#include "trajudge/report/table.hpp"

namespace trajudge::report {

/// How the drive ended, in a sentence.
std::string drive_verdict(const replay::DriveResult& drive);

Table rejections_table(const replay::DriveResult& drive);

/// The outcome, the clearance, the rejections and the episodes.
std::string drive_text(const replay::DriveResult& drive);

/// A row for each of `trials`, which are in the order of their rank.
Table sweep_table(std::span<const replay::Trial> trials);

/// That table, and the best drive in full.
std::string sweep_text(std::span<const replay::Trial> trials);

void write_drive_record(io::JsonWriter& json, const replay::Trial& trial, bool timing);

Figures drive_figures(const replay::DriveResult& drive);

}  // namespace trajudge::report
