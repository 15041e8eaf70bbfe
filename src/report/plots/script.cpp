#include "report/plots/script.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>

#include "trajudge/report/text.hpp"

namespace trajudge::report {
namespace {

// In inches. The text is still legible at the width of one column of a paper.
constexpr double plot_width = 5;
constexpr double plot_height = 4;
constexpr double svg_units_per_inch = 96;
constexpr double png_pixels_per_inch = 300;

/// In the order of Colour.
constexpr std::array colours{"#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9",
                             "#d55e00", "#1c2430", "#8a94a1", "#e4e8ed"};

/// The palette is viridis without its palest end, which vanishes on white.
constexpr std::string_view house_style = R"(reset
set encoding utf8
set palette defined (0 '#440154', 1 '#3b528b', 2 '#21918c', 3 '#5ec962', 3.8 '#dfe318')
set palette maxcolors 128
set format '%.9g'
set tics nomirror out scale 0.5
set grid back linetype 1 linewidth 0.5 linecolor rgb '#dfe3e8'
set border linewidth 0.7
set key above Left reverse samplen 2
set style fill solid 1 noborder
)";

std::string replaced(std::string text, std::string_view old, std::string_view with) {
  for (auto at = text.find(old); at < text.size(); at = text.find(old, at + with.size())) {
    text.replace(at, old.size(), with);
  }
  return text;
}

/// A string of nothing but octal escapes. gnuplot runs what stands between backticks and expands
/// what follows an @, but only before it resolves these.
std::string literal(std::string_view text) {
  // Its SVG would pass these two on as markup. A space of no width breaks them up.
  const std::string shown =
      replaced(replaced(printable(text), "&#", "&\u200b#"), "]]>", "]]\u200b>");
  std::string escaped = "\"";
  for (const unsigned char byte : shown) escaped += fmt::format("\\{:03o}", byte);
  return escaped + '"';
}

/// The same in lines that fit above a plot.
std::string literal_lines(std::string_view text) {
  constexpr std::size_t longest = 50;
  const std::size_t comma = text.size() > longest ? text.rfind(", ", longest) : std::string::npos;
  if (comma == std::string::npos) return literal(text);
  return literal(text.substr(0, comma + 1)) + R"(."\n".)" + literal_lines(text.substr(comma + 2));
}

/// Ticks at round numbers, few enough that their labels keep apart.
double tick_step(Span range, double most_ticks) {
  const double least = (range.to - range.from) / most_ticks;
  const double decade = std::pow(10, std::floor(std::log10(least)));
  for (const double factor : {1, 2, 5}) {
    if (factor * decade >= least) return factor * decade;
  }
  return 10 * decade;
}

/// A part of the sheet, in shares of its width and height from the lower left.
struct Area {
  double left = 0;
  double bottom = 0;
  double width = 1;
  double height = 1;
};

class Script {
 public:
  template <class... Values>
  void line(fmt::format_string<Values...> format, Values&&... values) {
    fmt::format_to(std::back_inserter(text_), format, std::forward<Values>(values)...);
    text_ += '\n';
  }

  void sheet(std::span<const Plot> plots, std::size_t columns) {
    // Only outside a multiplot can a window be zoomed and turned.
    const bool several = plots.size() > 1 || plots.front().panels.size() > 1;
    if (several) line("reset\nset multiplot");
    const std::size_t rows = (plots.size() + columns - 1) / columns;
    const double width = 1 / static_cast<double>(columns);
    const double height = 1 / static_cast<double>(rows);
    for (std::size_t i = 0; i < plots.size(); ++i) {
      const std::size_t rows_below = rows - 1 - i / columns;
      plot(plots[i], {width * static_cast<double>(i % columns),
                      height * static_cast<double>(rows_below), width, height});
    }
    if (several) line("unset multiplot");
  }

  std::string take() { return std::move(text_); }

 private:
  void plot(const Plot& plot, const Area& area) {
    const std::size_t count = plot.panels.size();
    for (std::size_t i = 0; i < count; ++i) {
      const Panel& panel = plot.panels[i];
      text_ += house_style;
      line("set origin {}, {}\nset size {}, {}", area.left, area.bottom, area.width, area.height);
      if (i == 0 && !plot.title.empty())
        line("set key below height 1\nset title {}", literal_lines(plot.title));
      axes(panel);
      if (count > 1) stack(panel, area, i, count);
      curves(panel);
    }
  }

  /// Panels of one height and width, whatever their labels take.
  void stack(const Panel& panel, const Area& area, std::size_t index, std::size_t count) {
    const double legend = 0.05 * static_cast<double>(std::min<std::size_t>(panel.curves.size(), 6));
    const double pitch = (0.84 - legend) / static_cast<double>(count);
    const double bottom = 0.14 + pitch * static_cast<double>(count - 1 - index);
    line("set lmargin at screen {}", area.left + 0.18 * area.width);
    line("set rmargin at screen {}", area.left + 0.96 * area.width);
    line("set bmargin at screen {}", area.bottom + bottom * area.height);
    line("set tmargin at screen {}", area.bottom + (bottom + pitch - 0.04) * area.height);
    if (const auto& range = panel.axes[1].range) line("set ytics {}", tick_step(*range, 5));
    if (index > 0) line("unset key");
    if (index + 1 < count) line("unset xlabel\nset format x ''");
  }

  void axis(std::string_view name, const PlotAxis& axis) {
    line("set {}label {}", name, literal(axis.label));
    if (axis.range) line("set {}range [{}:{}]", name, axis.range->from, axis.range->to);
    if (axis.names.empty()) return;
    std::vector<std::string> ticks;
    ticks.reserve(axis.names.size());
    std::size_t longest = 0;
    for (const std::string& tick : axis.names) {
      // The label of a tick is a format for its number.
      ticks.push_back(fmt::format("{} {}", literal(replaced(tick, "%", "%%")), ticks.size()));
      longest = std::max(longest, tick.size());
    }
    line("set {}tics ({}){}", name, fmt::join(ticks, ", "),
         longest * ticks.size() > 45 ? " rotate by 30 right" : "");
    line("set grid no{0}tics\nset {0}range [-0.6:{1}]", name,
         static_cast<double>(ticks.size()) - 0.4);
  }

  void axes(const Panel& panel) {
    constexpr std::array names{"x", "y", "z"};
    for (std::size_t i = 0; i < panel.axes.size(); ++i) axis(names.at(i), panel.axes[i]);
    if (panel.colour_bar) axis("cb", *panel.colour_bar);
    const bool spatial = panel.axes.size() == 3;
    if (spatial) {
      line("set view 62, 35, 1.05\nset view equal xyz\nset xyplane 0\nset grid ztics");
      line("set zlabel rotate parallel\nset xlabel offset 0, -0.6\nset xtics offset 0, -0.3");
      line("set ylabel offset 1, -0.6\nset ytics offset 1, -0.2\nset cblabel offset 2");
    } else if (panel.equal_scales) {
      line("set size ratio -1");
    }
    if (!panel.equal_scales) return;
    // One step for all, so that the grid is square.
    double step = 0;
    for (const PlotAxis& each : panel.axes) {
      const bool long_labels = std::abs(each.range->from) >= 1e4;
      step = std::max(step, tick_step(*each.range, spatial || long_labels ? 5 : 8));
    }
    for (std::size_t i = 0; i < panel.axes.size(); ++i) line("set {}tics {}", names.at(i), step);
  }

  /// Returns the name of the block.
  std::string data(const Curve& curve) {
    std::string name = fmt::format("$data{}", ++blocks_);
    line("{} << END", name);
    for (std::size_t row = 0; row < curve.columns.front().size(); ++row) {
      for (const auto& column : curve.columns) {
        fmt::format_to(std::back_inserter(text_), "{} ", column[row]);
      }
      text_ += '\n';
    }
    line("END");
    return name;
  }

  static std::string style(const Curve& curve, bool spatial) {
    const std::string place = spatial ? "1:2:3" : "1:2";
    if (curve.colour == Colour::by_value) {
      return fmt::format("{}:{} with lines linewidth 2 linecolor palette", place, spatial ? 4 : 3);
    }
    const std::string pen = fmt::format("linewidth 1.3 linecolor rgb '{}'",
                                        colours.at(static_cast<std::size_t>(curve.colour)));
    switch (curve.mark) {
      case Mark::line:
        return fmt::format("{} with lines {}", place, pen);
      case Mark::dashed:
        return fmt::format("{} with lines dashtype (6, 4) {}", place, pen);
      case Mark::dotted:
        return fmt::format("{} with lines dashtype (1, 4) {}", place, pen);
      case Mark::marked:
        return "1:2 with linespoints pointtype 7 pointsize 0.4 " + pen;
      case Mark::steps:
        return "1:2 with steps " + pen;
      case Mark::bars:
        return "1:2:3 with boxes " + pen;
      case Mark::boxes:
        return "1:2:3:4:5:(0.5) with candlesticks whiskerbars 0.5 fill solid 0.3 border " + pen;
      case Mark::image:
        break;
    }
    return "1:2:3:3:3 with rgbimage";
  }

  void curves(const Panel& panel) {
    const bool spatial = panel.axes.size() == 3;
    std::vector<std::string> parts;
    parts.reserve(panel.curves.size());
    for (const Curve& curve : panel.curves) {
      parts.push_back(fmt::format("{} using {} title {}", data(curve), style(curve, spatial),
                                  literal(curve.name)));
    }
    line("{} {}", spatial ? "splot" : "plot", fmt::join(parts, ", "));
  }

  std::string text_;
  std::size_t blocks_ = 0;
};

}  // namespace

// Every terminal is "noenhanced", or _ ^ @ & and braces in a name would be markup.

std::string file_script(std::span<const Plot> plots, PlotFormat format) {
  Script script;
  if (format == PlotFormat::pdf) {
    script.line("set terminal pdfcairo noenhanced font 'Sans,13' size {}in, {}in", plot_width,
                plot_height);
    for (const Plot& plot : plots) script.sheet({&plot, 1}, 1);
  } else {
    const std::size_t columns = plots.size() == 3 ? 3 : std::min<std::size_t>(plots.size(), 2);
    const std::size_t rows = (plots.size() + columns - 1) / columns;
    const double width = plot_width * static_cast<double>(columns);
    const double height = plot_height * static_cast<double>(rows);
    if (format == PlotFormat::svg) {
      script.line("set terminal svg noenhanced font 'Arial,13' background 'white' size {}, {}",
                  width * svg_units_per_inch, height * svg_units_per_inch);
    } else {
      // The sheet of all is for a screen.
      const double resolution = png_pixels_per_inch / (plots.size() > 1 ? 2 : 1);
      script.line(
          "set terminal pngcairo noenhanced font 'Sans,9' size {0}, {1} fontscale {2} "
          "linewidth {2} pointscale {2} dashlength {2}",
          width * resolution, height * resolution, resolution / 100);
    }
    script.sheet(plots, columns);
  }
  script.line("unset output");
  return script.take();
}

std::string window_script(std::span<const Plot> plots) {
  Script script;
  script.line("if (!strstrt(' qt wxt x11 aqua ', ' '.GPVAL_TERM.' ')) {{ exit status 1 }}");
  for (std::size_t i = 0; i < plots.size(); ++i) {
    script.line("set terminal GPVAL_TERM {} noenhanced size 800, 640 title {}", i,
                literal(plots[i].name));
    script.sheet(plots.subspan(i, 1), 1);
  }
  script.line("pause mouse close");
  return script.take();
}

}  // namespace trajudge::report
