#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "report/pages/parts.hpp"
#include "trajudge/evaluate/pose_error.hpp"
#include "trajudge/report/page.hpp"
#include "trajudge/report/thinning.hpp"

// What the pages about pose series have in common.
namespace trajudge::report {

/// One time axis and one plane for several series, and each one's share of the page's points.
class PoseAxes {
 public:
  /// The first series decides the plane.
  explicit PoseAxes(std::span<const PoseSeries* const> series);

  /// For the reference and all estimates.
  template <class Result>
  static PoseAxes of(std::span<const evaluate::Evaluation<Result>> evaluations) {
    std::vector<const PoseSeries*> series;
    series.reserve(evaluations.size());
    for (const auto& evaluation : evaluations) series.push_back(&evaluation.poses.reference);
    return PoseAxes(series);
  }

  /// Seconds from the first pose of all or, if a series has no times, the frame.
  double time_of(const PoseSeries& poses, std::size_t index) const;

  /// Such as "12.3 s" or "frame 40".
  std::string moment(const PoseSeries& poses, std::size_t index) const;

  /// With that time axis, and a note on where it starts.
  Section section(std::string title) const;
  Chart chart(std::string y_label) const;
  Map map(std::string title) const;

  Layer path(const PoseSeries& poses, Layer style) const;

  /// `values` belong to the poses that `pose_of` gives.
  using PoseOf = FunctionRef<std::size_t(std::size_t)>;
  Layer coloured_path(const PoseSeries& poses, std::span<const double> values,
                      PoseOf pose_of) const;
  Series over_time(Series style, const PoseSeries& poses, std::span<const double> values,
                   PoseOf pose_of) const;

  std::size_t points() const { return points_; }

 private:
  Point2 in_plane(const PoseSeries& poses, std::size_t index) const;

  bool timed_ = true;
  double start_ = 0;
  std::array<std::size_t, 2> plane_{0, 1};
  std::size_t points_;
};

/// How many points each of `count` results may give each of its lines.
std::size_t points_for(std::size_t count);

/// The reference, dashed, and each estimate in its colour.
template <class Result>
Map paths_map(const PoseAxes& axes, std::span<const evaluate::Evaluation<Result>> evaluations) {
  Map map = axes.map("Paths");
  map.layers.push_back(
      axes.path(evaluations[0].poses.reference, {"reference", Colour::ink, Pen::dashed}));
  for (std::size_t i = 0; i < evaluations.size(); ++i) {
    const PoseSeries& estimate = evaluations[i].poses.estimate;
    map.layers.push_back(axes.path(estimate, {short_name(estimate.name), nth_colour(i)}));
  }
  return map;
}

struct NamedErrors {
  std::string name;
  const evaluate::ErrorSeries* errors = nullptr;
};

/// A row of statistics for each.
Listing statistics_listing(std::string title, std::span<const NamedErrors> results);

/// Their histograms over one range.
Chart distribution(std::string x_label, std::span<const NamedErrors> results);

/// Which of two or more has the lowest RMSE, and which the highest.
std::string comparison(std::span<const NamedErrors> results, std::string_view unit);

}  // namespace trajudge::report
