#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "trajudge/replay/cycle.hpp"
#include "trajudge/replay/sampler.hpp"

namespace trajudge::replay {

struct ScenarioOptions {
  std::size_t problem = 0;  ///< An index into the scenario's.
  /// s. By default until the traffic ends; where nothing moves, until the goal or for a minute.
  std::optional<double> duration;
  /// m/s. By default the lanes' limit; without one the fastest car's pace, but 50 km/h or more.
  std::optional<double> top_speed;
  Vehicle vehicle;
  std::vector<Manoeuvre> manoeuvres = default_manoeuvres();
};

/// How a drive went, judged on the path really driven and under the validator's default limits.
struct ScenarioOutcome {
  enum class Status : std::uint8_t { completed, collided, left_road };

  struct Collision {
    std::string object;
    double time = 0;  ///< s, in the scenario
    bool at_fault = false;
  };

  Status status = Status::completed;
  std::size_t cycles = 0;
  double duration = 0;  ///< s
  double distance = 0;  ///< m
  /// m/s: the mean speed of the cars that were within 30 m and heading the same way.
  std::optional<double> traffic_speed;
  std::vector<Collision> collisions;  ///< The first with each obstacle, or the first at fault.
  std::size_t off_road_cycles = 0;
  bool has_route = false;
  std::optional<double> goal_time;  ///< s: when the vehicle's middle first was at a goal's place.
  std::vector<EgoState> path;       ///< At each cycle, and after the last.

  std::size_t collisions_at_fault() const;
};

std::string_view to_string(ScenarioOutcome::Status status);

/// A closed loop: each cycle's candidates start where the last winner took the car.
class ScenarioDrive : public CycleSource {
 public:
  /// Keeps a reference to `scenario`. Throws Error if the problem cannot be driven.
  ScenarioDrive(const Scenario& scenario, const ScenarioOptions& options);

  bool next(Cycle& cycle) override;

  /// Moves the car one cycle along that candidate of the last cycle. Without one it takes the last
  /// manoeuvre.
  void follow(std::optional<std::size_t> candidate);

  /// From 0 to 1.
  double progress() const;

  ScenarioOutcome outcome() const;

 private:
  Stamp stamp_of(std::size_t cycle) const;
  void note_goal();

  const Scenario& scenario_;
  const PlanningProblem& problem_;
  Vehicle vehicle_;
  LaneRoute route_;
  Guide guide_;
  Sampler sampler_;
  std::shared_ptr<const Road> road_;
  std::shared_ptr<const Centerline> centerline_;
  bool ends_at_goal_;
  std::size_t cycles_;
  std::size_t offered_ = 0;
  CarState car_;
  std::vector<EgoState> path_;
  std::optional<double> goal_time_;
};

}  // namespace trajudge::replay
