#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "trajudge/trajectory/objects.hpp"
#include "trajudge/trajectory/road.hpp"

namespace trajudge::replay {

/// A stretch of one lane. Other lanes are named by their index in the scenario.
struct Lane {
  std::string id;
  Polyline left;  ///< Both bounds run in the driving direction, with two or more points each.
  Polyline right;
  std::vector<std::size_t> successors;
  std::optional<std::size_t> left_neighbour;  ///< Only if it runs the same way.
  std::optional<std::size_t> right_neighbour;
  std::optional<double> speed_limit;  ///< m/s
  bool for_cars = true;
};

struct Obstacle {
  enum class Role : std::uint8_t { fixed, moving, environment, phantom };

  std::string id;
  Role role = Role::fixed;
  std::string type;  ///< Such as "car".
  /// One for each part of its shape and each place that it occupies, in the scenario's time. A
  /// recorded track vanishes with its last pose.
  std::vector<Object> bodies;
};

/// Where to get to: any of these lanes or areas.
struct Goal {
  std::vector<std::size_t> lanes;
  std::vector<Polygon> areas;
};

struct PlanningProblem {
  std::string id;
  Pose2 start;       ///< Of the middle of the vehicle's outline.
  double speed = 0;  ///< m/s
  double time = 0;   ///< s
  std::vector<Goal> goals;
};

/// A road with traffic, and tasks to drive on it.
struct Scenario {
  std::string name;
  std::string version;     ///< Of its file's format.
  double time_step = 0.1;  ///< s
  std::vector<Lane> lanes;
  std::vector<Obstacle> obstacles;
  std::vector<PlanningProblem> problems;

  /// The last moment at which anything is known to move or change, in seconds.
  double duration() const;

  /// The lanes that are for cars. Throws Error if there is none.
  std::shared_ptr<const Road> road() const;

  /// What is there from `now` to `now + horizon`, with its real future as the prediction. A track
  /// that ends within that time goes straight on: the car left the recording, not the road.
  Objects objects_at(Stamp now, double horizon) const;
};

}  // namespace trajudge::replay
