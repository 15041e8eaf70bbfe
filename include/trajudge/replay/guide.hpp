#pragma once

#include <cstddef>
#include <limits>
#include <span>
#include <vector>

#include "trajudge/replay/scenario.hpp"

namespace trajudge::replay {

/// The line that the sampler steers along, with the speeds that it allows.
class Guide {
 public:
  struct Waypoint {
    Point2 position;
    double left = 0;  ///< m to the middle of the next lane on that side; 0 without one
    double right = 0;
    double speed = std::numeric_limits<double>::infinity();  ///< m/s, at most
  };

  static constexpr double spacing = 0.5;  ///< m

  /// Lowers the speeds to `top_speed`, before bends and slower stretches, and to a stop at the end.
  /// Throws Error if the line is shorter than a metre or longer than 1,000 km.
  Guide(std::span<const Waypoint> line, double top_speed);

  /// The highest speed anywhere on it, bends aside.
  double top_speed() const { return top_speed_; }

  /// The station nearest to an arc length.
  const Waypoint& at(double arc_length) const { return stations_[index_of(arc_length)]; }

  /// The point that lies `left` of the line there. Beyond its ends the line goes straight on.
  Point2 point(double arc_length, double left = 0) const;

  /// The arc length beside `position`, if that is near `guess`.
  double refine(double guess, Point2 position) const {
    const std::size_t index = index_of(guess);
    return spacing * static_cast<double>(index) +
           dot(position - stations_[index].position, tangents_[index]);
  }

  /// The arc length of the nearest point that heads within 90° of `pose`, or failing that of any.
  double locate(const Pose2& pose) const;

  /// A point every two metres.
  Polyline centerline() const;

 private:
  std::size_t index_of(double arc_length) const;
  void limit_speeds();

  std::vector<Waypoint> stations_;
  std::vector<Point2> tangents_;
  double top_speed_ = 0;
};

struct LaneRoute {
  std::vector<std::size_t> lanes;  ///< Each follows the one before, or lies beside it.
  bool reaches_goal = false;
  std::vector<Guide::Waypoint> line;
};

/// The shortest way to a goal, and on from there for as long as the lanes go straight ahead.
/// Without a way it just follows the lane. Throws Error if no lane runs where the problem starts.
LaneRoute find_route(const Scenario& scenario, const PlanningProblem& problem);

}  // namespace trajudge::replay
