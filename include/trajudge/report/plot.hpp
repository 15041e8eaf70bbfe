#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "trajudge/report/views.hpp"

// Figures for papers, as plain data that gnuplot draws. Any text may be the user's own.
namespace trajudge::report {

/// What a curve's columns mean and how they are drawn. In a panel with a z axis, z follows y.
enum class Mark : std::uint8_t {
  line,    ///< x, y, and a value if the colour is Colour::by_value
  dashed,  ///< x, y
  dotted,  ///< x, y
  marked,  ///< x, y, with a dot at each point
  steps,   ///< x, and the y that holds up to the next x
  bars,    ///< x, height, width
  boxes,   ///< x, lower quartile, least, greatest, upper quartile
  image,   ///< x, y and a grey from 0 to 255, on a regular grid
};

struct Curve {
  std::string name;  ///< Empty keeps it out of the legend.
  Colour colour = Colour::blue;
  Mark mark = Mark::line;
  std::vector<std::vector<double>> columns;  ///< Of equal length.
};

struct PlotAxis {
  std::string label;  ///< With its unit.
  std::optional<Span> range;
  std::vector<std::string> names;  ///< If there are any, they stand at 0, 1, 2 and so on.
};

struct Panel {
  std::vector<PlotAxis> axes;  ///< x, y and perhaps z.
  std::optional<PlotAxis> colour_bar;
  bool equal_scales = false;
  std::vector<Curve> curves;  ///< Later ones cover earlier ones.
};

/// Panels above each other, which share the legend of the first and the x axis of the last.
struct Plot {
  std::string name;  ///< For its file, such as "map".
  std::string title;
  std::vector<Panel> panels;
};

enum class PlotFormat : std::uint8_t { svg, pdf, png };

/// The bytes of a file: a PDF has a page for each plot, and an image has them side by side.
/// Throws Error if gnuplot is missing or fails.
std::string render_plots(std::span<const Plot> plots, PlotFormat format);

/// Opens a window for each plot, and returns when that of the last is closed. Throws Error, saying
/// what to do, where there can be no window.
void show_plots(std::span<const Plot> plots);

}  // namespace trajudge::report
