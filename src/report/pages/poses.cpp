#include "report/pages/poses.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "report/evaluation/parts.hpp"

namespace trajudge::report {
namespace {

const std::vector<double>& coordinate(const PoseSeries& poses, std::size_t axis) {
  return *std::array{&poses.x, &poses.y, &poses.z}[axis];
}

/// From above, unless the path lies in another plane, as in a camera's frame.
std::array<std::size_t, 2> plane_of(const PoseSeries& poses) {
  std::array<double, 3> extent{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const auto [low, high] = std::ranges::minmax(coordinate(poses, axis));
    extent[axis] = high - low;
  }
  const auto [narrow, wide] = std::minmax(extent[0], extent[1]);
  if (extent[2] <= std::max(2 * narrow, wide / 10)) return {0, 1};
  return {extent[0] >= extent[1] ? 0U : 1U, 2};
}

}  // namespace

std::size_t points_for(std::size_t count) {
  return std::min(default_points, 4 * default_points / count);
}

PoseAxes::PoseAxes(std::span<const PoseSeries* const> series)
    : timed_(std::ranges::all_of(series, &PoseSeries::timed)),
      plane_(plane_of(*series[0])),
      points_(points_for(series.size())) {
  if (!timed_) return;
  start_ = std::ranges::min(series, {}, [](const PoseSeries* poses) {
             return poses->times[0];
           })->times[0];
}

double PoseAxes::time_of(const PoseSeries& poses, std::size_t index) const {
  if (timed_) return poses.times[index] - start_;
  return poses.frames.empty() ? static_cast<double>(index)
                              : static_cast<double>(poses.frames[index]);
}

std::string PoseAxes::moment(const PoseSeries& poses, std::size_t index) const {
  const double time = time_of(poses, index);
  return timed_ ? fmt::format("{:.1f} s", time) : fmt::format("frame {:.0f}", time);
}

Section PoseAxes::section(std::string title) const {
  Section section{.title = std::move(title), .time_label = chart("").x_label};
  if (start_ != 0) section.notes.push_back(fmt::format("Times count from {} s.", start_));
  return section;
}

Chart PoseAxes::chart(std::string y_label) const {
  return {std::move(y_label), timed_ ? time_axis : "frame"};
}

Map PoseAxes::map(std::string title) const {
  constexpr std::array labels{"x (m)", "y (m)", "z (m)"};
  return {std::move(title), labels[plane_[0]], labels[plane_[1]]};
}

Point2 PoseAxes::in_plane(const PoseSeries& poses, std::size_t index) const {
  return {coordinate(poses, plane_[0])[index], coordinate(poses, plane_[1])[index]};
}

Layer PoseAxes::path(const PoseSeries& poses, Layer style) const {
  Thinner thinner(3, 2 * points_);
  for (std::size_t i = 0; i < poses.size(); ++i) {
    const Point2 point = in_plane(poses, i);
    thinner.add({time_of(poses, i), point.x, point.y});
  }
  style.traces = {thinner.trace()};
  style.traces[0].label = style.name;
  return style;
}

Layer PoseAxes::coloured_path(const PoseSeries& poses, std::span<const double> values,
                              PoseOf pose_of) const {
  Thinner thinner(4, 2 * points_);
  // The poses on the way to one that has a value take that value, so the path keeps its bends.
  for (std::size_t k = 0, i = 0; k < values.size(); ++k) {
    for (i = std::min(i, pose_of(k)); i <= pose_of(k); ++i) {
      const Point2 point = in_plane(poses, i);
      thinner.add({time_of(poses, i), point.x, point.y, values[k]});
    }
  }
  return {.colour = Colour::by_value, .traces = {thinner.trace()}};
}

Series PoseAxes::over_time(Series style, const PoseSeries& poses, std::span<const double> values,
                           PoseOf pose_of) const {
  Thinner thinner(2, points_);
  for (std::size_t k = 0; k < values.size(); ++k)
    thinner.add({time_of(poses, pose_of(k)), values[k]});
  return thinner.series(std::move(style));
}

Listing statistics_listing(std::string title, std::span<const NamedErrors> results) {
  std::vector<std::string> headings{"name"};
  add_headings(headings, "");
  Table table = numeric_table(headings);
  for (const auto& [name, errors] : results) {
    std::vector<std::string> cells{name};
    add_cells(cells, errors->stats, TableFormat::text);
    table.add_row(std::move(cells));
  }
  Listing listing = listing_of(std::move(title), table);
  if (results.size() == 1) return listing;
  listing.bar_names = {"rmse"};
  listing.bars_after = 1;
  for (std::size_t i = 0; i < results.size(); ++i)
    listing.rows[i].bars = {results[i].errors->stats.rmse};
  return listing;
}

Chart distribution(std::string x_label, std::span<const NamedErrors> results) {
  Span range;
  for (const NamedErrors& result : results) range.to = std::max(range.to, result.errors->stats.max);
  Chart chart{"Distribution (% of the values)", std::move(x_label)};
  for (std::size_t i = 0; i < results.size(); ++i) {
    if (results[i].errors->values.empty()) continue;
    chart.series.push_back(histogram({short_name(results[i].name), nth_colour(i), Pen::area},
                                     results[i].errors->values, range));
  }
  return chart;
}

std::string comparison(std::span<const NamedErrors> results, std::string_view unit) {
  const auto rmse = [](const NamedErrors& result) { return result.errors->stats.rmse; };
  const auto [best, worst] = std::ranges::minmax_element(results, {}, rmse);
  return fmt::format("Of {} estimates, {} has the lowest RMSE, {}, and {} the highest, {}.",
                     results.size(), short_name(best->name), amount(rmse(*best), unit),
                     short_name(worst->name), amount(rmse(*worst), unit));
}

}  // namespace trajudge::report
