#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "trajudge/report/plot.hpp"

namespace trajudge::jobs {

/// By the extension of `file`. Throws Error unless that is .svg, .pdf or .png.
report::PlotFormat plot_format_of(const std::filesystem::path& file);

/// Writes all plots to `file`, and for SVG and PNG also each alone, as STEM_NAME.EXTENSION. Returns
/// the files. It writes none if any cannot be drawn or would replace one of `inputs`.
std::vector<std::filesystem::path> save_plots(std::span<const report::Plot> plots,
                                              const std::filesystem::path& file,
                                              std::span<const std::filesystem::path> inputs);

}  // namespace trajudge::jobs
