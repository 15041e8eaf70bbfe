#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "trajudge/critics/controller.hpp"
#include "trajudge/critics/trajectory_critic.hpp"

namespace trajudge::critics {

class TrajectoryGenerator;

/// The DWB settings that Nav2 ships for a TurtleBot 3.
ParameterTree stock_parameters();

/// Nav2's DWB planning cycle. After its first cycles on a costmap of one size, it does not
/// allocate.
class DwbPlanner {
 public:
  /// `parameters` has the keys of docs/plan.md. Throws Error for a value that cannot work.
  DwbPlanner(const ParameterTree& parameters, Warnings& warnings,
             const CriticRegistry& registry = builtin_critics());
  DwbPlanner(DwbPlanner&&) noexcept;
  DwbPlanner& operator=(DwbPlanner&&) noexcept;
  ~DwbPlanner();

  /// The result is valid until the next cycle. Throws Error for input that is not finite.
  const PlanResult& plan(const Costmap& costmap, const PlanQuery& query);

  /// Moves the last result to `kept` without copying its candidates. The next cycle reuses the
  /// memory that `kept` had.
  void take_result(PlanResult& kept);

  /// Makes the critics forget earlier cycles. Call it for each new plan.
  void reset();

  /// The poses of one candidate of the last cycle, or of all. They are rolled out anew.
  std::vector<Pose2> trajectory(std::size_t candidate) const;
  std::vector<std::vector<Pose2>> trajectories() const;

  const SamplingOptions& sampling() const { return sampling_; }
  const CostmapOptions& costmap_options() const { return costmap_; }
  const ControllerOptions& controller() const { return controller_; }

  /// Every parameter that has an effect, with its value.
  const ParameterTree& parameters() const { return parameters_; }

 private:
  struct ListedCritic {
    std::unique_ptr<TrajectoryCritic> critic;
    double scale = 1;
    const OscillationCritic* oscillation = nullptr;  ///< Its bans, if it has any.
  };

  void add_critics(ParameterReader& reader, const CriticRegistry& registry, Warnings& warnings);
  void prepare(const Cycle& cycle);
  void score(const TrajectoryBatch& batch, std::span<const std::uint32_t> index);

  SamplingOptions sampling_;
  CostmapOptions costmap_;
  ControllerOptions controller_;
  ParameterTree parameters_;
  std::vector<ListedCritic> critics_;
  std::unique_ptr<TrajectoryGenerator> generator_;
  BatchScores scores_;
  std::uint32_t next_slot_ = 0;
  PlanResult result_;
};

}  // namespace trajudge::critics
