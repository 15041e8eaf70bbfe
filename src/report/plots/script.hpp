#pragma once

#include <span>
#include <string>

#include "trajudge/report/plot.hpp"

namespace trajudge::report {

/// gnuplot's commands that write a file to standard output.
std::string file_script(std::span<const Plot> plots, PlotFormat format);

/// gnuplot's commands that open windows. They fail if it was built without any.
std::string window_script(std::span<const Plot> plots);

}  // namespace trajudge::report
