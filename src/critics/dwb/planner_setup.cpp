// From parameters to a planner.

#include <fmt/format.h>

#include <algorithm>

#include "critics/dwb/builtin.hpp"
#include "critics/dwb/generator.hpp"
#include "trajudge/critics/planner.hpp"

namespace trajudge::critics {
namespace {

constexpr std::size_t max_critics = 100;

/// "dwb_critics::PathDistCritic" is "PathDist".
std::string plain_type(std::string type) {
  constexpr std::string_view suffix = "Critic";
  type.erase(0, type.find_last_of(":/") + 1);
  if (type.ends_with(suffix)) type.resize(type.size() - suffix.size());
  return type;
}

/// Keys of real files that change nothing here.
void ignore_idle_keys(ParameterReader& reader) {
  for (const char* key :
       {"plugin", "debug_trajectory_details", "short_circuit_trajectory_evaluation",
        "transform_tolerance", "stateful", "default_critic_namespaces", "publish_evaluation",
        "publish_global_plan", "publish_transformed_plan", "publish_local_plan",
        "publish_trajectories", "publish_cost_grid_pc", "marker_lifetime"}) {
    reader.ignore(key);
  }
}

/// A left-over "PathAlign.scale" is no misspelling, so it gets a warning of its own.
void warn_of_unlisted_critics(ParameterReader& reader, const std::vector<std::string>& listed,
                              const CriticRegistry& registry, Warnings& warnings) {
  for (const auto& entry : reader.given().entries()) {
    const std::string owner = entry.first.substr(0, entry.first.find('.'));
    if (!registry.contains(owner) || std::ranges::count(listed, owner) > 0) continue;
    reader.ignore(entry.first);
    warnings.add(fmt::format("{} is not in `critics`, so its parameters have no effect", owner));
  }
}

}  // namespace

ParameterTree stock_parameters() {
  return {{"min_x_velocity_threshold", 0.001},
          {"min_y_velocity_threshold", 0.5},
          {"min_theta_velocity_threshold", 0.001},
          {"failure_tolerance", 0.3},
          {"max_vel_x", 0.26},
          {"max_vel_theta", 1.0},
          {"max_speed_xy", 0.26},
          {"acc_lim_x", 2.5},
          {"acc_lim_theta", 3.2},
          {"decel_lim_x", -2.5},
          {"decel_lim_theta", -3.2},
          {"linear_granularity", 0.05},
          {"critics", std::vector<std::string>{"RotateToGoal", "Oscillation", "BaseObstacle",
                                               "GoalAlign", "PathAlign", "PathDist", "GoalDist"}},
          {"BaseObstacle.scale", 0.02},
          {"PathAlign.scale", 32.0},
          {"PathAlign.forward_point_distance", 0.1},
          {"GoalAlign.scale", 24.0},
          {"GoalAlign.forward_point_distance", 0.1},
          {"PathDist.scale", 32.0},
          {"GoalDist.scale", 24.0},
          {"RotateToGoal.scale", 32.0},
          {"rolling_window", true},
          {"width", 3.0},
          {"height", 3.0},
          {"resolution", 0.05},
          {"robot_radius", 0.22},
          {"cost_scaling_factor", 3.0}};
}

DwbPlanner::DwbPlanner(const ParameterTree& parameters, Warnings& warnings,
                       const CriticRegistry& registry) {
  ParameterReader reader(parameters);
  controller_.read(reader, warnings);
  sampling_.sim_period = controller_.period;
  sampling_.read(reader, warnings);
  costmap_.read(reader, warnings);
  add_critics(reader, registry, warnings);
  if (sampling_.y.max > 0 && controller_.velocity_threshold.vy > sampling_.y.max) {
    warnings.add(fmt::format(
        "min_y_velocity_threshold {} is above max_vel_y {}, so the controller never sees the "
        "robot's sideways speed; lower it",
        controller_.velocity_threshold.vy, sampling_.y.max));
  }
  ignore_idle_keys(reader);
  reader.warn_of_unknown_keys(warnings);
  parameters_ = reader.effective();

  generator_ = std::make_unique<TrajectoryGenerator>(sampling_);
  const auto candidates = static_cast<std::size_t>(sampling_.candidate_bound());
  result_.candidates.reserve(candidates);
  result_.ties.reserve(candidates);
  result_.raw_scores.reserve((candidates + TrajectoryBatch::padding) * critics_.size());
}

DwbPlanner::DwbPlanner(DwbPlanner&&) noexcept = default;
DwbPlanner& DwbPlanner::operator=(DwbPlanner&&) noexcept = default;
DwbPlanner::~DwbPlanner() = default;

void DwbPlanner::add_critics(ParameterReader& reader, const CriticRegistry& registry,
                             Warnings& warnings) {
  std::vector<std::string> names;
  reader.read("critics", names);
  reader.require(!names.empty() && names.size() <= max_critics, "critics",
                 "must list from 1 to 100 critics, such as [BaseObstacle, PathDist, GoalDist]");
  for (const std::string& name : names) {
    const CriticSetup setup{name, reader, sampling_, costmap_, warnings};
    const std::string type = plain_type(setup.read("class", name));
    reader.require(registry.contains(type),
                   reader.given().find(name + ".class") ? name + ".class" : "critics",
                   fmt::format("there is no critic {}; did you mean {}?", type,
                               nearest_name(type, registry.names())));
    const double scale = setup.read("scale", 1.0);
    reader.require(scale >= 0 && scale <= 1e30, name + ".scale",
                   scale < 0 ? "must not be negative" : "is too large");
    std::unique_ptr<TrajectoryCritic> critic = registry.make(type, setup);
    if (scale == 0 && critic->guards_safety()) {
      warnings.add(fmt::format(
          "{}.scale is 0: it still rejects collisions here, but Nav2 would not check for them",
          name));
    }
    const OscillationCritic* oscillation = as_oscillation_critic(*critic);
    critics_.push_back({std::move(critic), scale, oscillation});
    result_.critics.push_back({name});
  }
  warn_of_unlisted_critics(reader, names, registry, warnings);
}

}  // namespace trajudge::critics
