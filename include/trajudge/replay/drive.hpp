#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "trajudge/base/function_ref.hpp"
#include "trajudge/critics/episodes.hpp"
#include "trajudge/replay/planned_cycle.hpp"

namespace trajudge::replay {

/// A map with the global path across it. Drives with the same costmap options can share one.
class Course {
 public:
  /// Throws Error for a start or goal off the map, and for a start where the robot cannot stand.
  Course(const critics::Map& map, const critics::CostmapOptions& options, const Pose2& start,
         const Pose2& goal);

  const critics::WorldCostmap& world() const { return world_; }
  const Pose2& start() const { return start_; }
  const Pose2& goal() const { return goal_; }

  /// From the start to the goal. Empty if there is no way, for which there is then a cause.
  const std::vector<Pose2>& path() const { return path_; }
  const std::string& no_path_cause() const { return no_path_cause_; }

 private:
  critics::WorldCostmap world_;
  Pose2 start_;
  Pose2 goal_;
  std::vector<Pose2> path_;
  std::string no_path_cause_;
};

/// How the simulated robot falls short of an ideal one.
struct DriveOptions {
  double delay = 0;  ///< s from a command to its effect
  double position_noise =
      0;                 ///< m, the standard deviation of each coordinate that the planner sees
  double yaw_noise = 0;  ///< rad
  std::size_t seed = 0;
  std::optional<double> time_limit;  ///< s; by default it grows with the path.

  /// Throws Error for a value that is negative or too large.
  void check() const;
};

enum class DriveStatus : std::uint8_t { reached, stuck, no_path };

std::string_view to_string(DriveStatus status);

struct DriveStep {
  Stamp time{};
  Pose2 pose;  ///< The true one, at the start of the cycle.
  critics::Twist velocity;
  critics::Twist command;
  float clearance = 0;
  std::uint32_t legal = 0;
  std::array<std::int8_t, critics::axes.size()> banned_sign{};  ///< For each axis; 0 if none.
  bool recovering = false;
};

struct NamedRejections {
  std::string critic;
  std::string reason;
  std::size_t count = 0;
};

struct DriveResult {
  /// Clearance is measured up to this, in m.
  static constexpr double max_clearance = 2;

  DriveStatus status = DriveStatus::stuck;
  std::string cause;  ///< Why the goal was not reached.
  double time = 0;    ///< s
  double length = 0;  ///< m, as driven
  double path_length = 0;
  Pose2 end;
  double goal_distance = 0;  ///< m, from the end

  /// The least distance from the robot's centre to the edge of an occupied cell, and when that was.
  double clearance = max_clearance;
  double clearance_time = 0;

  PlanSummary cycles;
  std::vector<NamedRejections> rejections;  ///< The commonest first.
  std::size_t recoveries = 0;               ///< How often the robot entered an inscribed cell.
  std::size_t aborts = 0;  ///< How often nothing was legal for longer than `failure_tolerance`.
  std::vector<critics::Episode> episodes;
  std::vector<DriveStep> steps;
  std::chrono::nanoseconds compute_time{};
};

/// A drive with one combination of swept parameters.
struct Trial {
  ParameterTree values;  ///< Under the keys that the user wrote.
  DriveResult result;
  std::size_t number = 0;  ///< In the order in which the values were given.
};

/// Is shown each cycle, with the share of the path that lies behind.
using DriveObserver = FunctionRef<void(const PlannedCycle&, double progress)>;

/// Runs `planner` in closed loop. The same input always gives the same drive.
DriveResult drive(critics::DwbPlanner& planner, const Course& course, const DriveOptions& options,
                  Warnings& warnings, DriveObserver observer);

DriveResult drive(critics::DwbPlanner& planner, const Course& course, const DriveOptions& options,
                  Warnings& warnings);

/// Arrival counts first, then the fewest episodes, then the fewest recoveries, then time. Of two
/// drives that fail, the one that ends nearer the goal is better.
bool is_better(const DriveResult& a, const DriveResult& b);

}  // namespace trajudge::replay
