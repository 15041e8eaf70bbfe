#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "trajudge/base/parameters.hpp"
#include "trajudge/trajectory/vehicle.hpp"

namespace trajudge::rank {

/// Turns the name of a level into a penalty. A level that is not listed costs 1.
struct PenaltyTable {
  bool enable = true;
  std::vector<std::string> levels;
  std::vector<double> penalty;  ///< Parallel to `levels`.
  double scale = 1;             ///< The term's share of the score.

  double penalty_of(std::string_view level) const;
};

/// A kind of planner, known by how the names of its generators begin.
struct TrajectorySource {
  std::string prefix;
  std::string level;  ///< Its name in `source.levels`.
};

/// The keys under `evaluation.<metric in snake case>`.
struct MetricParameters {
  std::string name;  ///< As registered, such as "TravelDistance".
  bool enable = true;
  double weight = 0.1;
  double maximum = 1;  ///< The raw value at which the metric saturates.
  std::vector<double> decay_weight{1.0,  0.8,  0.64, 0.51, 0.41,  0.33,  0.26,  0.21,
                                   0.17, 0.13, 0.10, 0.08, 0.067, 0.053, 0.043, 0.034};

  /// "evaluation.travel_distance.weight" for "weight".
  std::string key(std::string_view leaf) const;
};

/// The six built-in metrics with Autoware's weights and maxima.
std::vector<MetricParameters> default_metrics();

inline constexpr int max_history_size = 100;

struct EvaluationParameters {
  bool enable = false;
  double scale = 1;
  int sampling_number = 16;
  double sampling_resolution = 0.5;  ///< s
  int trajectory_history_size = 10;
  double time_horizon = 2;  ///< s; the key is `trajectory_consistency.time_horizon`.
  /// Those of `evaluation.plugin_names`, in its order.
  std::vector<MetricParameters> metrics = default_metrics();
};

/// The keys and defaults of Autoware's trajectory_ranker.param.yaml, and the vehicle's.
struct RankerParameters {
  PenaltyTable safety{.levels = {"safe", "low_caution", "high_caution", "danger", "fatal"},
                      .penalty = {0.0, 0.1, 0.4, 1.0, 1.0},
                      .scale = 20};
  PenaltyTable source{.levels = {"diffusion_planner", "backup_planner_go", "backup_planner_stop"},
                      .penalty = {0.0, 0.45, 0.5},
                      .scale = 5};
  /// The first that matches a generator's name counts. The key `source.prefixes` replaces them.
  std::vector<TrajectorySource> sources{{"DiffusionPlanner_", "diffusion_planner"},
                                        {"MinimumRuleBasedPlanner_Go", "backup_planner_go"},
                                        {"MinimumRuleBasedPlanner_Stop", "backup_planner_stop"}};
  EvaluationParameters evaluation;
  Vehicle vehicle;

  /// Takes the given keys and checks the result. Throws Error naming the key.
  void read(ParameterReader& reader);
};

}  // namespace trajudge::rank
