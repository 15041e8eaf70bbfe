#include "report/view_json.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "trajudge/report/text.hpp"

namespace trajudge::report {
namespace {

constexpr std::array colour_names{"blue", "orange", "green", "purple", "sky",
                                  "red",  "ink",    "grey",  "pale",   "by_value"};
constexpr std::array pen_names{"line",  "thin", "dashed",  "dots", "area",
                               "steps", "halo", "crosses", "rings"};
constexpr std::array role_names{"subject", "context", "when_picked"};

constexpr int value_digits = 6;
constexpr int time_digits = 11;

template <class Enum>
std::string_view name_in(std::span<const char* const> names, Enum value) {
  return names[static_cast<std::size_t>(value)];
}

std::string shown(std::string_view text) {
  constexpr std::size_t longest = 4000;
  return printable(text.substr(0, longest)) + (text.size() > longest ? "…" : "");
}

/// The power of ten that brings `digits` digits of `magnitude` before the point.
double scale_for(double magnitude, int digits) {
  const double scale = std::pow(10.0, digits - std::ceil(std::log10(magnitude)));
  return std::isnormal(scale) ? scale : 1;
}

/// Rounded, because all seventeen digits would triple the size of a page.
void write_numbers(io::JsonWriter& json, std::string_view key, std::span<const double> numbers,
                   int digits) {
  json.key(key).begin_array();
  for (const double number : numbers) {
    const double scale = scale_for(std::abs(number), digits);
    json.value(std::round(number * scale) / scale);
  }
  json.end_array();
}

/// As whole steps from one point to the next, which are short however far away the origin is.
void write_points(io::JsonWriter& json, const Polyline& points) {
  const auto finite = [](Point2 point) { return std::isfinite(point.x + point.y); };
  const auto first = std::ranges::find_if(points, finite);
  const Point2 origin = first == points.end() ? Point2() : *first;
  double extent = 0;
  for (const Point2 point : points) {
    if (finite(point)) extent = std::max(extent, norm(point - origin));
  }
  // To a millimetre at least, and finer for what is small or has many points to zoom in on.
  const double scale = std::max(1e3, scale_for(extent, points.size() > 200 ? 7 : 4));
  json.key("origin").begin_array().value(origin.x).value(origin.y).end_array();
  json.field("scale", scale).key("steps").begin_array();
  Point2 last;
  for (const Point2 point : points) {
    const Point2 offset = scale * (point - origin);
    const Point2 next{std::round(offset.x), std::round(offset.y)};
    json.value(next.x - last.x + 0.0).value(next.y - last.y + 0.0);
    if (finite(next)) last = next;
  }
  json.end_array();
}

void write_layers(io::JsonWriter& json, std::span<const Layer> layers) {
  json.key("layers").begin_array();
  for (const Layer& layer : layers) {
    if (layer.traces.empty()) continue;
    write_text(json.begin_object(), "name", layer.name);
    json.field("colour", name_in(colour_names, layer.colour));
    json.field("pen", name_in(pen_names, layer.pen)).field("role", name_in(role_names, layer.role));
    write_objects(json, "traces", layer.traces, [&](const Trace& trace) {
      write_points(json, trace.points);
      if (!trace.label.empty()) write_text(json, "label", trace.label);
      if (!trace.values.empty()) write_numbers(json, "values", trace.values, value_digits);
      if (!trace.times.empty()) write_numbers(json, "times", trace.times, time_digits);
      if (trace.row) json.field("row", *trace.row);
    });
    json.end_object();
  }
  json.end_array();
}

/// Run-length coded. Cells of a large map are merged, and an obstacle among them stays.
void write_raster(io::JsonWriter& json, const Raster& raster) {
  constexpr std::size_t longest_side = 1024;
  const std::size_t height = raster.cells.size() / raster.width;
  const std::size_t merged = (std::max(raster.width, height) + longest_side - 1) / longest_side;
  const std::size_t width = (raster.width + merged - 1) / merged;
  const auto weight = [](std::uint8_t cost) { return cost == 255 ? 1 : 2 * cost; };
  std::vector<std::uint8_t> cells(width * ((height + merged - 1) / merged));
  for (std::size_t row = 0; row < height; ++row) {
    for (std::size_t column = 0; column < raster.width; ++column) {
      std::uint8_t& cell = cells[row / merged * width + column / merged];
      cell = std::ranges::max(cell, raster.cells[row * raster.width + column], {}, weight);
    }
  }
  json.key("raster").begin_object();
  json.field("x", raster.origin.x).field("y", raster.origin.y).field("yaw", raster.origin.yaw);
  json.field("resolution", raster.resolution * static_cast<double>(merged));
  json.field("width", width).field("height", cells.size() / width).key("runs").begin_array();
  for (auto run = cells.begin(); run != cells.end();) {
    const auto end =
        std::find_if(run, cells.end(), [&](std::uint8_t cost) { return cost != *run; });
    json.value(*run).value(end - run);
    run = end;
  }
  json.end_array().end_object();
}

void write_span(io::JsonWriter& json, Span span) {
  write_numbers(json, "span", std::array{span.from, span.to}, time_digits);
}

}  // namespace

void write_text(io::JsonWriter& json, std::string_view key, std::string_view text) {
  json.field(key, shown(text));
}

void write_texts(io::JsonWriter& json, std::string_view key, std::span<const std::string> texts) {
  json.key(key).begin_array();
  for (const std::string& text : texts) json.value(shown(text));
  json.end_array();
}

void write_view(io::JsonWriter& json, const Chart& chart) {
  json.field("view", "chart");
  write_text(json, "xLabel", chart.x_label);
  write_text(json, "yLabel", chart.y_label);
  write_texts(json, "lanes", chart.lanes);
  write_objects(json, "series", chart.series, [&](const Series& series) {
    write_text(json, "name", series.name);
    json.field("colour", name_in(colour_names, series.colour));
    json.field("pen", name_in(pen_names, series.pen)).field("thinned", series.thinned);
    write_numbers(json, "x", series.x, time_digits);
    write_numbers(json, "y", series.y, value_digits);
  });
  write_objects(json, "bands", chart.bands, [&](const Bands& bands) {
    write_text(json, "name", bands.name);
    json.field("colour", name_in(colour_names, bands.colour)).field("alongEdge", bands.along_edge);
    write_objects(json, "spans", bands.spans, [&](Span span) { write_span(json, span); });
  });
}

void write_view(io::JsonWriter& json, const Map& map) {
  json.field("view", "map");
  write_text(json, "title", map.title);
  write_text(json, "xLabel", map.x_label);
  write_text(json, "yLabel", map.y_label);
  write_text(json, "valueLabel", map.value_label);
  json.field("darkIsLow", map.dark_is_low).field("equalScales", map.equal_scales);
  if (map.raster && !map.raster->cells.empty()) write_raster(json, *map.raster);
  write_layers(json, map.layers);
}

void write_view(io::JsonWriter& json, const Listing& listing) {
  constexpr std::size_t max_rows = 1000;
  const auto rows = std::span(listing.rows).first(std::min(listing.rows.size(), max_rows));
  json.field("view", "listing").field("picked", listing.picked);
  write_text(json, "title", listing.title);
  write_text(json, "footnote",
             rows.size() == listing.rows.size()
                 ? listing.footnote
                 : fmt::format("The first {} of {} rows. {}", rows.size(), listing.rows.size(),
                               listing.footnote));
  write_texts(json, "barNames", listing.bar_names);
  json.field("barsAfter", listing.bars_after);
  write_objects(json, "columns", listing.columns, [&](const Column& column) {
    write_text(json, "heading", column.heading);
    if (column.align == Align::right) json.field("right", true);
  });
  write_objects(json, "rows", rows, [&](const Listing::Row& row) {
    write_texts(json, "cells", row.cells);
    if (!row.bars.empty()) write_numbers(json, "bars", row.bars, 4);
    if (!row.notes.empty()) write_texts(json, "notes", row.notes);
    if (row.span) write_span(json, *row.span);
  });
}

std::string frame_json(const Frame& frame) {
  io::JsonWriter json;
  json.begin_object()
      .field("time", frame.time)
      .field("sight", frame.sight)
      .field("alarming", frame.alarming);
  write_text(json, "name", frame.name);
  write_text(json, "caption", frame.caption);
  write_text(json, "event", frame.event);
  json.key("anchor").begin_array().value(frame.anchor.x).value(frame.anchor.y).end_array();
  write_layers(json, frame.layers);
  if (frame.inset) {
    write_view(json.key("inset").begin_object(), *frame.inset);
    json.end_object();
  }
  write_objects(json, "listings", frame.listings,
                [&](const Listing& listing) { write_view(json, listing); });
  return std::string(json.end_object().text());
}

std::string backdrop_json(const std::vector<Layer>& layers) {
  io::JsonWriter json;
  write_layers(json.begin_object(), layers);
  return std::string(json.end_object().text());
}

Listing listing_of(std::string title, const Table& table) {
  Listing listing{.title = std::move(title), .columns = table.columns()};
  for (const std::vector<std::string>& cells : table.rows()) listing.rows.push_back({cells});
  return listing;
}

}  // namespace trajudge::report
