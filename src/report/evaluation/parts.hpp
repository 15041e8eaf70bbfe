#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "trajudge/io/json_writer.hpp"
#include "trajudge/report/evaluation.hpp"

// What the printouts of the evaluation commands have in common.
namespace trajudge::report {

/// Six decimals, or more where those would hide the value; every digit for CSV.
std::string number_text(double value, TableFormat format = TableFormat::text);

/// The first column is for names, the others for numbers.
Table numeric_table(std::span<const std::string> headings);

struct NamedStatistics {
  std::string heading;
  evaluate::Statistics stats;
};

/// A row for each statistic, a column for each entry.
std::string statistics_text(std::span<const NamedStatistics> columns);

/// Each appends the seven statistics.
void add_headings(std::vector<std::string>& headings, std::string_view unit);
void add_cells(std::vector<std::string>& cells, const evaluate::Statistics& stats,
               TableFormat format);
void add_figures(Figures& figures, std::string_view prefix, const evaluate::Statistics& stats);

/// Writes the seven fields into the open object.
void write_fields(io::JsonWriter& json, const evaluate::Statistics& stats);
void write_statistics(io::JsonWriter& json, std::string_view key,
                      const evaluate::Statistics& stats);

/// Begins an estimate's record with its names and how it was matched.
void begin_record(io::JsonWriter& json, const evaluate::MatchedPoses& poses, double compute_us,
                  const PrintOptions& options);

/// Such as "aligned by rotation and translation".
std::string alignment_phrase(const evaluate::MatchOptions& matching);

/// Such as "overconfident", with the shares outside the interval.
std::string verdict_of(const evaluate::NeesSeries& series);

/// Lines that say which series were compared, and what matching them found.
std::string matching_text(const evaluate::MatchedPoses& poses, double compute_us,
                          const evaluate::MatchOptions& matching, const PrintOptions& options);

/// Puts `details`, a text for each estimate, and their common table into `printout`. A person gets
/// the details of a single estimate, and the table of several.
void finish_text(Printout& printout, std::string_view title, std::span<const std::string> details,
                 const Table& table, const PrintOptions& options);

std::string timing_line(double compute_us);

}  // namespace trajudge::report
