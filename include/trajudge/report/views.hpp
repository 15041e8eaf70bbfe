#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "trajudge/geometry/pose2.hpp"
#include "trajudge/report/table.hpp"

// The three views that all pages share, as plain data. Any text may be the user's own.
namespace trajudge::report {

/// The first six are Okabe and Ito's, which survive colour-blindness.
enum class Colour : std::uint8_t {
  blue,
  orange,
  green,
  purple,
  sky,
  red,
  ink,
  grey,
  pale,
  by_value  ///< On a map: by the values of each trace.
};

/// The colour of the `index`th of several equals.
inline Colour nth_colour(std::size_t index) {
  return static_cast<Colour>(index % static_cast<std::size_t>(Colour::grey));
}

/// `steps` is for charts; `halo`, `crosses` and `rings` are for maps. An `area` is a histogram on a
/// chart.
enum class Pen : std::uint8_t { line, thin, dashed, dots, area, steps, halo, crosses, rings };

/// Part of a chart's x axis.
struct Span {
  double from = 0;
  double to = 0;
};

struct Series {
  std::string name;
  Colour colour = Colour::blue;
  Pen pen = Pen::line;
  std::vector<double> x;  ///< It never decreases.
  std::vector<double> y;  ///< NaN leaves a gap.
  bool thinned = false;
};

/// Shaded stretches of a chart.
struct Bands {
  std::string name;
  Colour colour = Colour::red;
  std::vector<Span> spans;
  bool along_edge = false;  ///< As a strip at the top, which leaves room for other shading.
};

inline constexpr const char* time_axis = "time (s)";

/// Series over one x axis. The charts of a section that have its `time_label` zoom together.
struct Chart {
  std::string y_label;  ///< With its unit, such as "Error (m)". It is also the title.
  std::string x_label = time_axis;
  std::vector<Series> series;
  std::vector<Bands> bands;
  std::vector<std::string> lanes;  ///< If there are any, y is an index into these names.
};

/// A line, an outline or some points of a map.
struct Trace {
  Polyline points;                 ///< One that is not finite leaves a gap.
  std::string label;               ///< Shown under the pointer.
  std::vector<double> values;      ///< For Colour::by_value: one in all, or one for each point.
  std::vector<double> times;       ///< If given, the place at the charts' cursor is marked.
  std::optional<std::size_t> row;  ///< Its row in the first listing of its frame.
  bool thinned = false;
};

struct Layer {
  enum class Role : std::uint8_t {
    subject,     ///< The map opens on these.
    context,     ///< It may reach out of sight.
    when_picked  ///< A trace shows only while its row is picked.
  };

  std::string name;  ///< Empty keeps it out of the legend.
  Colour colour = Colour::blue;
  Pen pen = Pen::line;
  Role role = Role::subject;
  std::vector<Trace> traces;
};

/// A costmap with Nav2's values: 0 is free, 254 an obstacle and 255 unknown.
struct Raster {
  Pose2 origin;           ///< The outer corner of the first cell.
  double resolution = 1;  ///< m
  std::size_t width = 0;
  std::vector<std::uint8_t> cells;  ///< Row by row, from the lowest y.
};

/// Things in a plane. Later layers cover earlier ones.
struct Map {
  std::string title;
  std::string x_label = "x (m)";
  std::string y_label = "y (m)";
  std::string value_label;  ///< What Colour::by_value shows, with its unit.
  bool dark_is_low = false;
  bool equal_scales = true;
  std::optional<Raster> raster;
  std::vector<Layer> layers;
};

/// A table. A row with notes or a span can be picked.
struct Listing {
  struct Row {
    std::vector<std::string> cells;
    std::vector<double> bars;        ///< Parallel to `bar_names`; they are stacked.
    std::vector<std::string> notes;  ///< Shown while it is picked.
    std::optional<Span> span;        ///< The time to which it zooms the charts.
  };

  std::string title;
  std::vector<Column> columns;  ///< One with nothing below its heading is left out.
  std::vector<Row> rows;
  std::vector<std::string> bar_names;
  std::size_t bars_after = 0;  ///< The column that the bars follow.
  std::optional<std::size_t> picked;
  std::string footnote;
};

/// The same rows as on a terminal.
Listing listing_of(std::string title, const Table& table);

using View = std::variant<Chart, Map, Listing>;

}  // namespace trajudge::report
