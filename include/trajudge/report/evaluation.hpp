#pragma once

#include <optional>
#include <span>
#include <string>

#include "trajudge/evaluate/drift.hpp"
#include "trajudge/evaluate/nees.hpp"
#include "trajudge/evaluate/summary.hpp"
#include "trajudge/io/evo_files.hpp"
#include "trajudge/report/figures.hpp"
#include "trajudge/report/table.hpp"

namespace trajudge::report {

struct PrintOptions {
  TableFormat format = TableFormat::text;  ///< Decides the digits in Printout::table.
  bool verbose = false;
  bool timing = false;
  double compute_us = 0;  ///< Of all paths or saved results together; an Evaluation has its own.
};

/// The results of one command, in each of the forms in which they can be shown.
struct Printout {
  std::string text;   ///< For a person.
  std::string json;   ///< One line for each estimate, trajectory or result.
  std::string table;  ///< One row for each, in PrintOptions::format.
  Figures figures;
};

/// What was measured and how, as in "APE, trans_part (m), aligned by rotation and translation".
std::string error_title(const evaluate::MatchOptions& matching,
                        const std::optional<evaluate::PairOptions>& pairing,
                        const evaluate::PoseErrors& errors);

Printout print_errors(std::span<const evaluate::Evaluation<evaluate::PoseErrors>> evaluations,
                      const evaluate::MatchOptions& matching,
                      const std::optional<evaluate::PairOptions>& pairing,
                      const PrintOptions& options);

Printout print_drift(std::span<const evaluate::Evaluation<evaluate::Drift>> evaluations,
                     const evaluate::MatchOptions& matching, const PrintOptions& options);

Printout print_nees(std::span<const evaluate::Evaluation<evaluate::Nees>> evaluations,
                    const evaluate::MatchOptions& matching, const PrintOptions& options);

Printout print_paths(std::span<const evaluate::SummarizedPath> paths, const PrintOptions& options);

Printout print_results(std::span<const io::SavedResult> results, const PrintOptions& options);

}  // namespace trajudge::report
