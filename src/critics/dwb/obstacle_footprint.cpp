#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "critics/dwb/builtin.hpp"
#include "critics/dwb/heading_mask.hpp"
#include "critics/dwb/outline.hpp"
#include "trajudge/base/error.hpp"

namespace trajudge::critics {
namespace {

constexpr int max_radius = 256;  // cells

/// A lethal cell whose centre is inside the footprint.
std::optional<Cell> lethal_inside(const Costmap& map, const Footprint& footprint, Point2 position,
                                  Point2 heading) {
  const double radius = footprint.circumradius();
  const CellBox box = map.box_around(position, radius);
  for (int y = box.first.y; y < box.end().y; ++y) {
    const std::uint8_t* row = map.row(y);
    if (std::memchr(row + box.first.x, lethal_cost, box.width) == nullptr) continue;
    for (int x = box.first.x; x < box.end().x; ++x) {
      if (row[x] != lethal_cost) continue;
      const Point2 offset = map.centre_of({x, y}) - position;
      if (dot(offset, offset) <= radius * radius &&
          footprint.contains(unrotated(offset, heading))) {
        return Cell{x, y};
      }
    }
  }
  return std::nullopt;
}

/// Judges the cells under the robot's outline, and vetoes what its body would cover on the way.
class ObstacleFootprint final : public TrajectoryCritic {
 public:
  explicit ObstacleFootprint(const CriticSetup& setup)
      : sum_scores_(setup.read("sum_scores", false)),
        footprint_(setup.costmap.footprint),
        sampling_(setup.sampling),
        cells_(setup.sampling),
        headings_(setup.sampling.pose_bound()),
        near_(setup.sampling.pose_bound()) {}

  bool guards_safety() const override { return true; }
  double weight(double scale) const override { return map_->resolution * scale; }

  bool prepare(const Cycle& cycle) override {
    map_ = &cycle.costmap;
    fit_tables();
    const ReachableWindow window(cycle);
    box_ = window.box;
    velocity_ = cycle.velocity;
    near_outline_.mark(*map_, window, unknown_cost);
    near_outline_.mark_border(*map_);
    near_body_.mark(*map_, window, lethal_cost);
    near_anything_.mark(*map_, window, [&](Cell cell) {
      return near_outline_[static_cast<std::ptrdiff_t>(box_.index_of(cell))] != 0;
    });
    return true;
  }

  void score(const TrajectoryBatch& batch, BatchScores& scores) override {
    const CandidateSet suspects = near_anything_.suspects(batch, scores.open());
    const std::size_t first_scored = sum_scores_ ? 0 : batch.poses - 1;
    if (suspects.empty()) {
      for (std::size_t k = first_scored; k < batch.poses; ++k) {
        for (const std::size_t i : scores.open())
          scores.raw[i] += outline_cost(batch, i, k, scores);
      }
      return;
    }
    cells_.locate(*map_, box_, batch);
    for (std::size_t k = 0; k < batch.poses; ++k) {
      headings_[k] = HeadingMask::heading_of(batch.yaw[k]);
      near_[k] = near_at(k, {suspects.bits & scores.open().bits});
      const bool scored = k >= first_scored;
      for (const std::size_t i : scored ? scores.open() : near_[k]) {
        if (cells_.at(i, k) < 0) {
          scores.reject(i, at_pose("off_map", k));
        } else if (const int cost = outline_cost(batch, i, k, scores); scored) {
          scores.raw[i] += cost;
        }
      }
    }
    veto_covered_cells(batch, {suspects.bits & scores.open().bits}, scores);
  }

 private:
  void fit_tables() {
    if (fitted_.resolution == map_->resolution && fitted_.width == map_->width) return;
    if (footprint_.circumradius() > max_radius * map_->resolution) {
      throw Error(fmt::format(
          "the footprint reaches {:g} m from its centre, more than {} cells of {:g} m; give it in "
          "metres, or use a coarser costmap",
          footprint_.circumradius(), max_radius, map_->resolution));
    }
    outline_ = Outline(footprint_, *map_);
    near_outline_ = HeadingMask(footprint_, map_->resolution, Outline::max_error);
    near_body_ = HeadingMask(footprint_, map_->resolution, 0);
    fitted_ = *map_;
  }

  CandidateSet near_at(std::size_t pose, CandidateSet candidates) const {
    CandidateSet near;
    for (const std::size_t i : candidates) {
      near.bits |= ((near_outline_[cells_.at(i, pose)] >> headings_[pose]) & 1U) << i;
    }
    return near;
  }

  int outline_cost(const TrajectoryBatch& batch, std::size_t i, std::size_t k,
                   BatchScores& scores) {
    const int cost =
        outline_.cost(*map_, batch.position(i, k), {batch.cos_yaw[k], batch.sin_yaw[k]});
    if (cost < 0) scores.reject(i, at_pose(outline_.contact().reason, k, outline_.contact().cell));
    return cost;
  }

  /// The two vetoes that Nav2 lacks.
  void veto_covered_cells(const TrajectoryBatch& batch, CandidateSet candidates,
                          BatchScores& scores) const {
    const auto veto = [&](std::size_t i, std::string_view reason, std::size_t k, Cell cell) {
      scores.reject(i, extra_veto(reason, k, cell));
      candidates.remove(i);
    };
    for (std::size_t k = 0; k < batch.poses; ++k) {
      for (const std::size_t i : CandidateSet{near_[k].bits & candidates.bits}) {
        if (((near_body_[cells_.at(i, k)] >> headings_[k]) & 1U) == 0) continue;
        const Point2 heading{batch.cos_yaw[k], batch.sin_yaw[k]};
        if (const auto cell = lethal_inside(*map_, footprint_, batch.position(i, k), heading)) {
          veto(i, "inside_footprint", k, *cell);
        }
      }
    }
    const double longest = speed_bound(batch) * batch.dt;
    for (std::size_t k = 1; k < batch.poses; ++k) {
      const double swing = footprint_.circumradius() * std::abs(batch.yaw[k] - batch.yaw[k - 1]);
      const double cells_moved = (longest + swing) / map_->resolution;
      if (cells_moved < 1) continue;
      // In a short step the body stays within the margin of one of its two ends.
      const bool is_short = cells_moved < 2 * Outline::max_error;
      const std::uint32_t near = is_short ? near_[k - 1].bits | near_[k].bits : candidates.bits;
      for (const std::size_t i : CandidateSet{near & candidates.bits}) {
        if (const auto cell = lethal_on_the_way(batch, i, k, swing)) veto(i, "swept", k, *cell);
      }
    }
  }

  /// No candidate of the batch is ever faster. With `limit_vel_cmd_in_traj` their twists do not
  /// say.
  double speed_bound(const TrajectoryBatch& batch) const {
    Twist fastest = sampling_.limit_vel_cmd_in_traj
                        ? sampling_.speed_bound(velocity_)
                        : Twist{std::abs(velocity_.vx), std::abs(velocity_.vy)};
    for (std::size_t i = 0; i < batch.size; ++i) {
      fastest.vx = std::max(fastest.vx, std::abs(batch.vx[i]));
      fastest.vy = std::max(fastest.vy, std::abs(batch.vy[i]));
    }
    return norm({fastest.vx, fastest.vy}) * (1 + 1e-6);
  }

  /// Tests poses between `k` − 1 and `k`, such that no point of the body moves more than a cell.
  std::optional<Cell> lethal_on_the_way(const TrajectoryBatch& batch, std::size_t i, std::size_t k,
                                        double swing) const {
    const Point2 from = batch.position(i, k - 1);
    const Point2 step = batch.position(i, k) - from;
    const double parts = std::ceil((norm(step) + swing) / map_->resolution);
    for (std::int64_t j = 1; static_cast<double>(j) < parts; ++j) {
      const double share = static_cast<double>(j) / parts;
      const Point2 position = from + share * step;
      const double yaw = batch.yaw[k - 1] + share * (batch.yaw[k] - batch.yaw[k - 1]);
      const std::optional<Cell> centre = map_->cell_at(position);
      const auto index =
          centre && box_.contains(*centre) ? static_cast<int>(box_.index_of(*centre)) : -1;
      if (((near_body_[index] >> HeadingMask::heading_of(yaw)) & 1U) == 0) continue;
      if (const auto cell = lethal_inside(*map_, footprint_, position, unit_vector(yaw)))
        return cell;
    }
    return std::nullopt;
  }

  bool sum_scores_;
  Footprint footprint_;
  SamplingOptions sampling_;

  GridFrame fitted_{.resolution = 0};
  Outline outline_;
  HeadingMask near_outline_;
  HeadingMask near_body_;

  const Costmap* map_ = nullptr;
  CellBox box_;
  Twist velocity_;
  MarkedCells near_anything_;

  PoseCells cells_;
  std::vector<unsigned> headings_;  ///< For each pose of the batch.
  std::vector<CandidateSet> near_;  ///< For each pose, the candidates that near_outline_ flags.
};

}  // namespace

std::unique_ptr<TrajectoryCritic> make_obstacle_footprint(const CriticSetup& setup) {
  return std::make_unique<ObstacleFootprint>(setup);
}

}  // namespace trajudge::critics
