#include <algorithm>
#include <cmath>

#include "critics/dwb/builtin.hpp"
#include "critics/dwb/window.hpp"

namespace trajudge::critics {
namespace {

/// The first lethal cell that the segment between two points on the map passes through.
std::optional<Cell> lethal_on_segment(const Costmap& map, Point2 from, Point2 to) {
  const Point2 a = map.in_cells(from);
  const Point2 b = map.in_cells(to);
  const Point2 along = b - a;
  const Cell last{static_cast<int>(b.x), static_cast<int>(b.y)};
  const Cell step{along.x < 0 ? -1 : 1, along.y < 0 ? -1 : 1};
  Cell cell{static_cast<int>(a.x), static_cast<int>(a.y)};
  while (cell != last) {
    const Point2 corner = Point2{cell.x + (step.x + 1) / 2.0, cell.y + (step.y + 1) / 2.0} - a;
    const bool side_first = std::abs(corner.x * along.y) < std::abs(corner.y * along.x);
    if (cell.y == last.y || (cell.x != last.x && side_first)) {
      cell.x += step.x;
    } else {
      cell.y += step.y;
    }
    if (map[cell] == lethal_cost) return cell;
  }
  return std::nullopt;
}

/// Judges the cell under the robot's centre, which is enough for a round robot on an inflated map.
class BaseObstacle final : public TrajectoryCritic {
 public:
  explicit BaseObstacle(const CriticSetup& setup)
      : sum_scores_(setup.read("sum_scores", false)),
        sampling_(setup.sampling),
        cells_(setup.sampling) {}

  bool guards_safety() const override { return true; }

  bool prepare(const Cycle& cycle) override {
    const Costmap& map = *(map_ = &cycle.costmap);
    const ReachableWindow window(cycle);
    blocked_.mark(map, window, [&](Cell cell) { return map[cell] >= inscribed_cost; });
    lethal_.mark(map, window, [&](Cell cell) { return map[cell] == lethal_cost; });
    room_ = blocked_.room_around(cycle.pose.position());
    velocity_ = cycle.velocity;
    return true;
  }

  void score(const TrajectoryBatch& batch, BatchScores& scores) override {
    const CandidateSet suspects = blocked_.suspects(batch, scores.open());
    const std::size_t first_scored = sum_scores_ ? 0 : batch.poses - 1;
    const std::size_t clear =
        suspects.empty() ? 0
                         : poses_within(batch, room_, longest_step(batch, sampling_, velocity_));
    // The last clear pose begins a segment that may not be.
    const std::size_t first = std::min(std::max<std::size_t>(clear, 1) - 1, first_scored);
    cells_.locate(*map_, map_->box(), batch, suspects, first);
    cells_.locate(*map_, map_->box(), batch, {scores.open().bits & ~suspects.bits}, first_scored);
    for (const std::size_t i : suspects) check_poses(batch, i, first, scores);
    if (!lethal_.empty()) {
      for (const std::size_t i : lethal_.suspects(batch, suspects & scores.open())) {
        check_segments(batch, i, first, scores);
      }
    }
    for (const std::size_t i : scores.open()) {
      int sum = 0;
      for (std::size_t k = first_scored; k < batch.poses; ++k) sum += map_->cells[cells_.at(i, k)];
      scores.raw[i] = sum;
    }
  }

 private:
  void check_poses(const TrajectoryBatch& batch, std::size_t i, std::size_t first,
                   BatchScores& scores) const {
    for (std::size_t k = first; k < batch.poses; ++k) {
      const std::int32_t cell = cells_.at(i, k);
      if (cell >= 0 && map_->cells[cell] < inscribed_cost) continue;
      scores.reject(
          i, cell < 0 ? at_pose("off_map", k) : at_pose("obstacle", k, map_->box().cell_of(cell)));
      return;
    }
  }

  void check_segments(const TrajectoryBatch& batch, std::size_t i, std::size_t first,
                      BatchScores& scores) const {
    for (std::size_t k = first + 1; k < batch.poses; ++k) {
      // Between two cells that share a side there is no other.
      const int apart = std::abs(cells_.at(i, k) - cells_.at(i, k - 1));
      if (apart == 0 || apart == map_->width) continue;
      if (const auto cell =
              lethal_on_segment(*map_, batch.position(i, k - 1), batch.position(i, k))) {
        scores.reject(i, extra_veto("swept", k, *cell));
        return;
      }
    }
  }

  bool sum_scores_;
  SamplingOptions sampling_;
  const Costmap* map_ = nullptr;
  Twist velocity_;
  double room_ = 0;  ///< m that the robot can go before it meets a blocked cell
  MarkedCells blocked_;
  MarkedCells lethal_;
  PoseCells cells_;
};

}  // namespace

std::unique_ptr<TrajectoryCritic> make_base_obstacle(const CriticSetup& setup) {
  return std::make_unique<BaseObstacle>(setup);
}

}  // namespace trajudge::critics
