#include "report/plots/parts.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "trajudge/base/error.hpp"
#include "trajudge/report/thinning.hpp"

namespace trajudge::report {
namespace {

// More points than these make no difference in print.
constexpr std::size_t chart_points = 5000;
constexpr std::size_t path_points = 20'000;
constexpr int map_pixels = 500;

constexpr Span nothing{std::numeric_limits<double>::infinity(),
                       -std::numeric_limits<double>::infinity()};

void widen(Span& span, std::span<const double> values) {
  for (const double value : values) {
    if (std::isfinite(value)) span = {std::min(span.from, value), std::max(span.to, value)};
  }
}

double length(Span span) { return span.to - span.from; }

Span with_length(Span span, double wanted) {
  const double margin = (wanted - length(span)) / 2;
  return {span.from - margin, span.to + margin};
}

/// Some length even for a constant, of which gnuplot can make no axis.
Span axis_range(Span span, double margin) {
  if (span.from > span.to) return {0, 1};
  const bool constant = length(span) <= 1e-12 * std::max(1.0, std::abs(span.to));
  return with_length(span, constant ? 2 : length(span) * (1 + 2 * margin));
}

std::string cut_in_the_middle(const std::string& name) {
  constexpr std::size_t half = 21;
  if (name.size() <= 2 * half + 3) return name;
  const auto letter_at = [&](std::size_t at) {
    while (at > 0 && (static_cast<unsigned char>(name[at]) & 0xC0U) == 0x80U) --at;
    return at;
  };
  return name.substr(0, letter_at(half)) + "…" + name.substr(letter_at(name.size() - half));
}

const std::vector<double>& coordinate(const PoseSeries& poses, char axis) {
  if (axis == 'x') return poses.x;
  return axis == 'y' ? poses.y : poses.z;
}

Span extent(std::span<const DrawnPath> paths, char axis) {
  Span span = nothing;
  for (const DrawnPath& path : paths) widen(span, coordinate(*path.poses, axis));
  return span;
}

/// The plane of flat paths, in which a view in space would show nothing more; else xyz.
std::string natural_axes(std::span<const DrawnPath> paths) {
  const double x = length(extent(paths, 'x'));
  const double y = length(extent(paths, 'y'));
  const double z = length(extent(paths, 'z'));
  const double flat = std::max({x, y, z}) / 10;
  if (z <= flat) return "xy";
  if (std::min(x, y) > flat) return "xyz";
  return y <= x ? "xz" : "yz";
}

Curve path_curve(const DrawnPath& path, std::string_view axes) {
  const auto& first = coordinate(*path.poses, axes[0]);
  const auto& second = coordinate(*path.poses, axes[1]);
  const auto& last = coordinate(*path.poses, axes.back());
  const auto& values = path.values.empty() ? last : path.values;
  Thinner thinner(4, path_points);
  for (std::size_t i = 0; i < first.size(); ++i) {
    thinner.add({first[i], second[i], last[i], values[i]});
  }
  Curve curve = path.style;
  for (std::size_t i = 0; i < axes.size(); ++i) curve.columns.push_back(thinner.column(i));
  if (!path.values.empty()) curve.columns.push_back(thinner.column(3));
  return curve;
}

double grey_of(std::int8_t occupancy) { return occupancy < 0 ? 225 : 255 - 1.9 * occupancy; }

double grey_of(std::uint8_t cost) {
  return cost == critics::unknown_cost ? 225 : 255 - 0.75 * cost;
}

/// The part of `grid` that is in sight. A pixel is as dark as its darkest cell, so walls stay.
template <class Value>
void add_map(Panel& panel, const Grid<Value>& grid) {
  const Span x = *panel.axes[0].range;
  const Span y = *panel.axes[1].range;
  const CellBox box = grid.box_around({(x.from + x.to) / 2, (y.from + y.to) / 2},
                                      std::max(length(x), length(y)) / 2);
  const int stride = 1 + std::max(box.width, box.height) / map_pixels;
  if (std::min(box.width, box.height) < 2 * stride) return;
  Curve image{.mark = Mark::image, .columns = {{}, {}, {}}};
  for (int row = box.first.y; row + stride <= box.end().y; row += stride) {
    for (int column = box.first.x; column + stride <= box.end().x; column += stride) {
      const CellBox pixel{{column, row}, stride, stride};
      double grey = 255;
      for (std::size_t i = 0; i < pixel.size(); ++i) {
        grey = std::min(grey, grey_of(grid[pixel.cell_of(i)]));
      }
      image.columns[0].push_back(grid.origin.x + grid.resolution * (column + stride / 2.0));
      image.columns[1].push_back(grid.origin.y + grid.resolution * (row + stride / 2.0));
      image.columns[2].push_back(std::round(grey));
    }
  }
  panel.curves.push_back(std::move(image));
}

}  // namespace

std::vector<std::string> legend_names(std::vector<std::string> names) {
  if (names.empty()) return names;
  std::string shared = names.front();
  for (const std::string& name : names) {
    shared.erase(std::ranges::mismatch(shared, name).in1, shared.end());
  }
  const std::size_t folders = shared.rfind('/') + 1;
  for (std::string& name : names) name = cut_in_the_middle(name.substr(folders));
  return names;
}

Curve nth_curve(std::size_t index, std::string name) {
  constexpr std::array strokes{Mark::line, Mark::dashed, Mark::dotted};
  const std::size_t round = index / static_cast<std::size_t>(Colour::grey);
  return {std::move(name), nth_colour(index), strokes.at(round % strokes.size())};
}

Curve thinned_curve(Curve style, std::span<const double> x, std::span<const double> y) {
  Thinner thinner(2, chart_points);
  for (std::size_t i = 0; i < y.size(); ++i) {
    thinner.add({x.empty() ? static_cast<double>(i) : x[i], y[i]});
  }
  style.columns = {thinner.column(0), thinner.column(1)};
  return style;
}

Panel chart_panel(std::string x_label, std::string y_label, std::vector<Curve> curves) {
  Span x = nothing;
  Span y = nothing;
  bool marked = false;
  for (const Curve& curve : curves) {
    widen(x, curve.columns[0]);
    const std::size_t end = curve.mark == Mark::boxes ? curve.columns.size() : 2;
    for (std::size_t i = 1; i < end; ++i) widen(y, curve.columns[i]);
    marked |= curve.mark == Mark::marked;
  }
  return {.axes = {{std::move(x_label), axis_range(x, marked ? 0.03 : 0)},
                   {std::move(y_label), axis_range(y, 0.05)}},
          .curves = std::move(curves)};
}

double quantile(std::vector<double> values, double share) {
  const double place = share * static_cast<double>(values.size() - 1);
  const auto below = values.begin() + static_cast<std::ptrdiff_t>(place);
  std::ranges::nth_element(values, below);
  if (below + 1 == values.end()) return *below;
  return std::lerp(*below, *std::min_element(below + 1, values.end()), place - std::floor(place));
}

Panel path_panel(std::span<const DrawnPath> paths, const PlotOptions& options) {
  std::string axes = options.axes;
  if (axes.empty()) axes = options.map ? "xy" : natural_axes(paths);
  if (options.map && axes != "xy") throw Error("a map can be drawn only with --plot_mode xy");

  double widest = 0;
  for (const char axis : axes) widest = std::max(widest, length(extent(paths, axis)));
  if (widest < 1e-9) widest = 1;
  Panel panel{.equal_scales = true};
  for (const char axis : axes) {
    const Span span = extent(paths, axis);
    // At equal scales, a straight path would leave no room for its axes.
    const double least = axes.size() == 3 && axis != 'z' ? widest : widest / 2;
    const double margin = widest * (options.map ? 0.3 : 0.1);
    panel.axes.push_back(
        {axis + std::string(" (m)"), with_length(span, std::max(length(span), least) + margin)});
  }
  if (options.map) std::visit([&](const auto& grid) { add_map(panel, grid); }, *options.map);
  for (const DrawnPath& path : paths) panel.curves.push_back(path_curve(path, axes));
  return panel;
}

}  // namespace trajudge::report
