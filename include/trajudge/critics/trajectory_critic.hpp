#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

#include "trajudge/base/function_ref.hpp"
#include "trajudge/base/parameters.hpp"
#include "trajudge/base/registry.hpp"
#include "trajudge/critics/costmap.hpp"
#include "trajudge/critics/plan_result.hpp"
#include "trajudge/geometry/pose2.hpp"

namespace trajudge::critics {

/// The input of one cycle, in the costmap's frame.
struct PlanQuery {
  Pose2 pose;
  Twist velocity;
  std::span<const Pose2> plan;  ///< The local plan: see plan_window().
  Pose2 goal;                   ///< The end of the whole plan.
  Stamp now{};
};

/// What a critic prepares with. It stays valid until the debriefing.
struct Cycle : PlanQuery {
  const Costmap& costmap;
  double reach;  ///< m; no pose of any candidate is farther from the robot.
};

/// Rolled-out candidates that share a turn rate and a time step, and so all their headings.
/// Pose 0 is the robot's, and pose k is k·dt later. With `include_last_point` the last is doubled.
struct TrajectoryBatch {
  static constexpr std::size_t capacity = 32;
  static constexpr std::size_t padding = 4;  ///< The stride is a multiple of this.
  using Column = std::array<double, capacity>;

  std::size_t size = 0;
  std::size_t poses = 0;
  double dt = 0;

  /// For each candidate: its twist, and the box around its positions.
  Column vx{}, vy{};
  double wz = 0;
  Column min_x{}, min_y{}, max_x{}, max_y{};

  /// For each pose. The yaw is not wrapped.
  std::span<const double> yaw, cos_yaw, sin_yaw;

  /// Pose k of candidate i is at k·stride + i. Columns from `size` on repeat the last candidate.
  std::span<const double> x, y;
  std::size_t stride = 0;

  Point2 position(std::size_t candidate, std::size_t pose) const {
    return {x[pose * stride + candidate], y[pose * stride + candidate]};
  }
};

/// Is given a batch, and the index in PlanResult::candidates of each of its candidates.
using BatchVisitor = FunctionRef<void(const TrajectoryBatch&, std::span<const std::uint32_t>)>;

/// Some of the candidates of a batch. A loop over it sees them as they were when it began.
struct CandidateSet {
  std::uint32_t bits = 0;

  bool empty() const { return bits == 0; }
  bool contains(std::size_t candidate) const { return (bits >> candidate & 1U) != 0; }
  void add(std::size_t candidate) { bits |= 1U << candidate; }
  void remove(std::size_t candidate) { bits &= ~(1U << candidate); }

  friend CandidateSet operator&(CandidateSet a, CandidateSet b) { return {a.bits & b.bits}; }

  CandidateSet begin() const { return *this; }
  static CandidateSet end() { return {}; }
  std::size_t operator*() const { return static_cast<std::size_t>(std::countr_zero(bits)); }
  void operator++() { bits &= bits - 1; }
  friend bool operator==(CandidateSet, CandidateSet) = default;
};

/// Takes one critic's verdicts on a batch.
class BatchScores {
 public:
  /// Lower is better. Each is 0 until the critic sets it.
  TrajectoryBatch::Column raw{};

  /// The candidates that still need a verdict.
  CandidateSet open() const { return open_; }

  /// A candidate's index in PlanResult::candidates.
  std::size_t index_of(std::size_t candidate) const { return index_[candidate]; }

  void reject(std::size_t candidate, const Rejection& rejection) {
    std::optional<Rejection>& kept = results_[index_[candidate]].rejection;
    if (rejection.extra && kept) return;
    kept = rejection;
    kept->critic = critic_;
    if (!rejection.extra) open_.remove(candidate);
  }

 private:
  friend class DwbPlanner;

  CandidateSet open_;
  std::uint16_t critic_ = 0;
  std::span<const std::uint32_t> index_;
  std::span<ScoredTwist> results_;
};

/// Judges candidates. Each cycle calls prepare, preview, score for each batch, and debrief.
class TrajectoryCritic {
 public:
  virtual ~TrajectoryCritic() = default;

  /// False if something is lacking. That is reported, and the critic is used all the same.
  virtual bool prepare(const Cycle& /*cycle*/) { return true; }

  /// The weight in the prepared cycle, from the `scale` parameter. At 0 the critic is skipped.
  virtual double weight(double scale) const { return scale; }

  /// Whether it rejects even at weight 0.
  virtual bool guards_safety() const { return false; }

  /// For a critic that must see all candidates before it scores any. Each call of `roll_out`
  /// computes every batch anew. It is left out at weight 0.
  virtual void preview(std::size_t /*candidates*/, FunctionRef<void(BatchVisitor)> /*roll_out*/) {}

  virtual void score(const TrajectoryBatch& batch, BatchScores& scores) = 0;

  /// Is told the chosen twist, which is zero if nothing was legal.
  virtual void debrief(const Twist& /*command*/) {}

  /// A new plan has come.
  virtual void reset() {}
};

/// What a critic is made from.
struct CriticSetup {
  std::string name;  ///< As listed in `critics`.
  ParameterReader& reader;
  const SamplingOptions& sampling;
  const CostmapOptions& costmap;
  Warnings& warnings;

  /// The critic's own parameter `key`, or `value` if that is not given.
  template <class T>
  T read(const std::string& key, T value) const {
    reader.read(name + '.' + key, value);
    return value;
  }
};

/// Critics by their type's name, without a namespace and without "Critic".
using CriticRegistry = Registry<TrajectoryCritic, const CriticSetup&>;

/// Nav2's ten.
CriticRegistry builtin_critics();

}  // namespace trajudge::critics
