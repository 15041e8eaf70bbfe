#include "trajudge/critics/planner.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "critics/dwb/generator.hpp"
#include "critics/dwb/totals.hpp"
#include "trajudge/base/error.hpp"
#include "trajudge/geometry/angle.hpp"

namespace trajudge::critics {
namespace {

void check_input(const Costmap& costmap, const PlanQuery& query) {
  // Beyond this a double no longer tells the parts of a cell apart.
  constexpr double farthest = 1e11;  // cells
  const bool is_sized = costmap.width > 0 && costmap.height > 0 &&
                        costmap.cells.size() == costmap.box().size() &&
                        costmap.cells.size() <= GridFrame::max_cells;
  if (!is_sized || !std::isfinite(costmap.resolution) ||
      !(norm(costmap.origin) < farthest * costmap.resolution)) {
    throw Error("a costmap needs width × height cells, a positive resolution and a near origin");
  }
  const auto finite = [](const Pose2& pose) { return is_finite(pose); };
  if (!finite(query.pose) || !finite(query.goal) || !std::ranges::all_of(query.plan, finite)) {
    throw Error("the pose, the goal and the plan must be finite");
  }
  if (!std::ranges::all_of(axes, [&](Axis axis) {
        return std::abs(query.velocity[axis]) <= SamplingOptions::max_speed;
      })) {
    throw Error("the velocity must be finite, and within 100 m/s and 100 rad/s");
  }
}

/// The highest total that ties with `lowest`.
double tie_limit(double lowest) { return lowest + 1e-5 * std::max(1.0, lowest); }

void choose(PlanResult& result) {
  const std::vector<ScoredTwist>& candidates = result.candidates;
  float lowest = std::numeric_limits<float>::infinity();
  float lowest_vetoed = lowest;
  std::size_t legal = 0;
  for (const ScoredTwist& candidate : candidates) {
    if (!candidate.rejection) {
      ++legal;
      lowest = std::min(lowest, candidate.total);
    } else if (candidate.rejection->extra) {
      lowest_vetoed = std::min(lowest_vetoed, candidate.total);
    }
  }

  result.legal = legal;
  result.ties.clear();
  result.best = result.runner_up = result.vetoed_choice = std::nullopt;
  const double limit = tie_limit(lowest);
  float second = std::numeric_limits<float>::infinity();
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    const float total = candidates[i].total;
    if (candidates[i].rejection || (total > limit && total >= second && result.runner_up)) continue;
    if (total <= limit) result.ties.push_back(i);
    if (!result.best && !result.ties.empty()) {
      result.best = i;
    } else if (!result.runner_up || total < second) {
      result.runner_up = i;
      second = total;
    }
  }

  if (lowest_vetoed > limit) return;
  const double nav2_limit = tie_limit(std::min(lowest, lowest_vetoed));
  const auto taken = std::ranges::find_if(candidates, [&](const ScoredTwist& candidate) {
    return (!candidate.rejection || candidate.rejection->extra) && candidate.total <= nav2_limit;
  });
  if (taken != candidates.end() && taken->rejection)
    result.vetoed_choice = taken - candidates.begin();
}

Failure diagnose(const PlanResult& result) {
  const auto any_at_start = [&](std::string_view reason) {
    return std::ranges::any_of(result.candidates, [&](const ScoredTwist& candidate) {
      return candidate.rejection->pose == 0U && candidate.rejection->reason == reason;
    });
  };
  if (result.best) return Failure::none;
  if (result.candidates.empty()) return Failure::no_candidates;
  if (!result.robot_cost) return Failure::robot_off_map;
  if (result.robot_cost >= inscribed_cost && any_at_start("obstacle")) {
    return Failure::robot_on_obstacle;
  }
  return any_at_start("unreachable") ? Failure::plan_off_map : Failure::all_rejected;
}

std::vector<Pose2> poses_of(const TrajectoryBatch& batch, std::size_t candidate) {
  std::vector<Pose2> poses;
  poses.reserve(batch.poses);
  for (std::size_t k = 0; k < batch.poses; ++k) {
    const auto [x, y] = batch.position(candidate, k);
    poses.push_back({x, y, wrap_angle(batch.yaw[k])});
  }
  return poses;
}

}  // namespace

const PlanResult& DwbPlanner::plan(const Costmap& costmap, const PlanQuery& query) {
  check_input(costmap, query);
  const Twist fastest = sampling_.speed_bound(query.velocity);
  const Cycle cycle{query, costmap, norm({fastest.vx, fastest.vy}) * sampling_.sim_time};
  prepare(cycle);

  const std::size_t count = generator_->sample(query.pose, query.velocity, result_.window);
  result_.candidates.resize(count);
  result_.row_length = count + TrajectoryBatch::padding;
  result_.raw_scores.resize(result_.row_length * critics_.size());
  scores_.results_ = result_.candidates;
  scores_.raw.fill(0);
  next_slot_ = 0;
  const auto roll_out = [&](BatchVisitor visit) { generator_->for_each_batch(visit); };
  for (std::size_t c = 0; c < critics_.size(); ++c) {
    if (result_.critics[c].weight != 0) critics_[c].critic->preview(count, roll_out);
  }
  generator_->for_each_batch([&](const TrajectoryBatch& batch,
                                 std::span<const std::uint32_t> index) { score(batch, index); });

  choose(result_);
  result_.failure = diagnose(result_);
  const Twist chosen = result_.best ? result_.candidates[*result_.best].twist : Twist{};
  result_.command =
      result_.best ? chosen : sampling_.toward(query.velocity, {}, sampling_.horizon());
  for (const ListedCritic& listed : critics_) listed.critic->debrief(chosen);
  return result_;
}

void DwbPlanner::prepare(const Cycle& cycle) {
  const std::optional<Cell> cell = cycle.costmap.cell_at(cycle.pose.position());
  result_.robot_cost = cell ? std::optional(cycle.costmap[*cell]) : std::nullopt;
  result_.bans = {};
  for (std::size_t c = 0; c < critics_.size(); ++c) {
    const ListedCritic& listed = critics_[c];
    CriticInCycle& use = result_.critics[c];
    use.prepared = listed.critic->prepare(cycle);
    use.weight = static_cast<float>(listed.critic->weight(listed.scale));
    if (listed.oscillation == nullptr || use.weight == 0) continue;
    for (std::size_t a = 0; a < axes.size(); ++a) {
      if (!result_.bans[a]) result_.bans[a] = listed.oscillation->ban(axes[a]);
    }
  }
}

void DwbPlanner::score(const TrajectoryBatch& batch, std::span<const std::uint32_t> index) {
  scores_.open_.bits = ~0U >> (TrajectoryBatch::capacity - batch.size);
  scores_.index_ = index;
  const std::uint32_t first_slot = next_slot_;
  for (std::size_t i = 0; i < batch.size; ++i) {
    ScoredTwist& candidate = result_.candidates[index[i]];
    candidate.twist = {batch.vx[i], batch.vy[i], batch.wz};
    candidate.slot = next_slot_++;
    candidate.rejection.reset();
  }

  std::array<float, TrajectoryBatch::capacity> totals{};
  for (std::size_t c = 0; c < critics_.size() && !scores_.open().empty(); ++c) {
    TrajectoryCritic& critic = *critics_[c].critic;
    const double weight = result_.critics[c].weight;
    scores_.critic_ = static_cast<std::uint16_t>(c);
    if (weight != 0 || critic.guards_safety()) critic.score(batch, scores_);
    const CandidateSet faulty =
        add_weighted(scores_.raw.data(), weight, batch.stride, totals.data(),
                     &result_.raw_scores[c * result_.row_length + first_slot]);
    for (const std::size_t i : faulty& scores_.open()) scores_.reject(i, {"not_a_number"});
  }
  for (std::size_t i = 0; i < batch.size; ++i) result_.candidates[index[i]].total = totals[i];
  // A critic may have filled more than this batch has.
  std::fill(scores_.raw.begin() + static_cast<std::ptrdiff_t>(batch.stride), scores_.raw.end(), 0);
}

void DwbPlanner::take_result(PlanResult& kept) {
  kept.critics = result_.critics;
  kept.candidates.resize(result_.candidates.size());
  std::swap(kept, result_);
}

void DwbPlanner::reset() {
  for (const ListedCritic& listed : critics_) (*listed.critic).reset();
}

std::vector<Pose2> DwbPlanner::trajectory(std::size_t candidate) const {
  std::vector<Pose2> poses;
  generator_->for_each_batch(
      [&](const TrajectoryBatch& batch, std::span<const std::uint32_t> index) {
        const auto found = std::ranges::find(index, candidate);
        if (found != index.end()) poses = poses_of(batch, found - index.begin());
      });
  return poses;
}

std::vector<std::vector<Pose2>> DwbPlanner::trajectories() const {
  std::vector<std::vector<Pose2>> all(result_.candidates.size());
  generator_->for_each_batch(
      [&](const TrajectoryBatch& batch, std::span<const std::uint32_t> index) {
        for (std::size_t i = 0; i < batch.size; ++i) all[index[i]] = poses_of(batch, i);
      });
  return all;
}

}  // namespace trajudge::critics
