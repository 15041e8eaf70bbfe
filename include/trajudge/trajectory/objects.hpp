#pragma once

#include <limits>
#include <string>
#include <vector>

#include "trajudge/geometry/contact.hpp"
#include "trajudge/trajectory/stamp.hpp"

namespace trajudge {

/// Another road user or an obstacle, on its most confident path. Times are seconds from the stamp
/// of its Objects.
struct Object {
  std::string id;
  Shape shape;
  /// In the map frame, `dt` apart from `appears` on, and linear between. Past the last pose it
  /// keeps the last step's velocity, so an object with one pose stands.
  std::vector<Pose2> path;
  double dt = 0.1;
  double appears = 0;
  double vanishes = std::numeric_limits<double>::infinity();

  /// The step of the path that holds `time`. The last pose begins one that has no end.
  std::size_t step_at(double time) const;
  double end_of_step(std::size_t step) const;

  /// Its move between two times of one step.
  Motion motion(std::size_t step, double from, double to) const;

  Pose2 pose_at(double time) const { return motion(step_at(time), time, time).start; }

  /// Throws Error unless it has a pose, and its poses and times are usable.
  void check() const;

  friend bool operator==(const Object&, const Object&) = default;
};

/// All that is around the vehicle at one moment.
struct Objects {
  Stamp stamp{};
  std::vector<Object> list;

  friend bool operator==(const Objects&, const Objects&) = default;
};

}  // namespace trajudge
