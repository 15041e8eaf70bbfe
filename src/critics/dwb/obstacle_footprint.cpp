#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "critics/dwb/builtin.hpp"
#include "critics/dwb/heading_mask.hpp"
#include "critics/dwb/outline.hpp"
#include "trajudge/base/error.hpp"

namespace trajudge::critics {
namespace {

using namespace std::string_view_literals;

constexpr int max_radius = 256;  // cells

/// Judges the cells under the robot's outline, and vetoes what its body would cover on the way.
class ObstacleFootprint final : public TrajectoryCritic {
 public:
  explicit ObstacleFootprint(const CriticSetup& setup)
      : sum_scores_(setup.read("sum_scores", false)),
        footprint_(setup.costmap.footprint),
        sampling_(setup.sampling),
        cells_(setup.sampling),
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
    on_outline_.mark(*map_, window, unknown_cost);
    on_outline_.mark_border(*map_);
    near_body_.mark(*map_, window, lethal_cost);
    tiles_.mark(*map_, ReachableWindow(cycle, footprint_.circumradius() + map_->resolution));
    outline_.prepare(*map_, tiles_);
    near_anything_.mark(*map_, window, [&](Cell cell) {
      return near_outline_[static_cast<std::ptrdiff_t>(box_.index_of(cell))] != 0;
    });
    room_ = near_anything_.room_around(cycle.pose.position());
    return true;
  }

  void score(const TrajectoryBatch& batch, BatchScores& scores) override {
    const CandidateSet suspects = near_anything_.suspects(batch, scores.open());
    const std::size_t first_scored = sum_scores_ ? 0 : batch.poses - 1;
    const double longest = suspects.empty() ? 0 : longest_step(batch, sampling_, velocity_);
    const std::size_t first_near =
        suspects.empty() ? batch.poses : poses_within(batch, room_, longest);
    std::fill_n(near_.begin(), first_near, CandidateSet{});
    cells_.locate(*map_, box_, batch, suspects, first_near);
    near_outline_.look_up(batch, cells_, suspects, first_near, near_);
    for (std::size_t k = std::min(first_near, first_scored); k < batch.poses; ++k) {
      near_[k] = near_[k] & scores.open();
      const bool scored = k >= first_scored;
      if (!scored && near_[k].empty()) continue;
      const CandidateSet close = on_outline_.near_among(near_[k], cells_.row(k), batch.yaw[k]);
      if (!scored && close.empty()) continue;
      outline_.place(batch, k, scored ? scores.open() : close);
      if (!close.empty()) reject_contacts(k, close, scores);
      if (!scored) continue;
      for (const std::size_t i : scores.open()) scores.raw[i] += outline_.cost(i);
    }
    const CandidateSet passed = suspects & scores.open();
    if (!passed.empty()) veto_covered_cells(batch, passed, longest, scores);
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
    near_outline_ = HeadingMask::of_body(footprint_, map_->resolution, Outline::max_error);
    on_outline_ = HeadingMask::of_outline(footprint_, map_->resolution);
    near_body_ = HeadingMask::of_body(footprint_, map_->resolution, 0);
    fitted_ = *map_;
  }

  void reject_contacts(std::size_t pose, CandidateSet close, BatchScores& scores) const {
    for (const std::size_t i : close) {
      if (cells_.at(i, pose) < 0) scores.reject(i, at_pose("off_map", pose));
    }
    for (const std::size_t i : outline_.touching(close & scores.open())) {
      const int cell = outline_.contact(i);
      if (cell < 0) {
        scores.reject(i, at_pose("footprint_off_map", pose));
      } else {
        scores.reject(i, at_pose(map_->cells[cell] == lethal_cost ? "obstacle"sv : "unknown"sv,
                                 pose, map_->box().cell_of(cell)));
      }
    }
  }

  /// A lethal cell whose centre is inside the footprint.
  std::optional<Cell> lethal_inside(Point2 position, Point2 heading) const {
    const CellBox area = map_->box_around(position, footprint_.circumradius());
    const double scale = 1 / map_->resolution;
    const Box2 bounds{scale * (position - map_->origin + rotated(bounds_.centre, heading)),
                      scale * bounds_.half_length, scale * bounds_.half_width, heading};
    return tiles_.find(area, bounds, [&](Cell cell) {
      const Point2 point = unrotated(map_->centre_of(cell) - position, heading);
      return (*map_)[cell] == lethal_cost && footprint_.contains(point);
    });
  }

  /// The two vetoes that Nav2 lacks. No step is over `longest`.
  void veto_covered_cells(const TrajectoryBatch& batch, CandidateSet candidates, double longest,
                          BatchScores& scores) const {
    const auto veto = [&](std::size_t i, std::string_view reason, std::size_t k, Cell cell) {
      scores.reject(i, extra_veto(reason, k, cell));
      candidates.remove(i);
    };
    for (std::size_t k = 0; k < batch.poses; ++k) {
      const CandidateSet near = near_[k] & candidates;
      if (near.empty()) continue;
      for (const std::size_t i : near_body_.near_among(near, cells_.row(k), batch.yaw[k])) {
        const Point2 heading{batch.cos_yaw[k], batch.sin_yaw[k]};
        if (const auto cell = lethal_inside(batch.position(i, k), heading)) {
          veto(i, "inside_footprint", k, *cell);
        }
      }
    }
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
      if (const auto cell = lethal_inside(position, unit_vector(yaw))) return cell;
    }
    return std::nullopt;
  }

  bool sum_scores_;
  Footprint footprint_;
  Box2 bounds_ = Box2::around(footprint_.vertices());
  SamplingOptions sampling_;

  GridFrame fitted_{.resolution = 0};
  Outline outline_;
  HeadingMask near_outline_;
  HeadingMask on_outline_;  ///< Tighter, but of no use for what the body covers.
  HeadingMask near_body_;

  const Costmap* map_ = nullptr;
  CellBox box_;
  Twist velocity_;
  double room_ = 0;  ///< m that the robot can go before it is near anything
  MarkedCells near_anything_;
  BlockedTiles tiles_;

  PoseCells cells_;
  std::vector<CandidateSet> near_;  ///< For each pose, the candidates that near_outline_ flags.
};

}  // namespace

std::unique_ptr<TrajectoryCritic> make_obstacle_footprint(const CriticSetup& setup) {
  return std::make_unique<ObstacleFootprint>(setup);
}

}  // namespace trajudge::critics
