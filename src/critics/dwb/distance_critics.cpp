// PathDist, GoalDist, PathAlign and GoalAlign: Manhattan distances in cells to the local plan.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "critics/dwb/builtin.hpp"
#include "critics/dwb/window.hpp"
#include "trajudge/base/text.hpp"

namespace trajudge::critics {
namespace {

/// Calls `visit` on the points that Nav2 inserts between `a` and `b`. Of those that are far from
/// the map it keeps one on each side, so a stray point of the plan costs no time.
template <class Visit>
void fill_gap(const GridFrame& map, Point2 a, Point2 b, const Visit& visit) {
  const double side = map.resolution;
  const Point2 gap = b - a;
  if (dot(gap, gap) <= side * side * 4) return;
  const double parts = std::trunc((norm(gap) - 2 * side) / side) - 1;
  if (parts < 2) return;
  const Point2 step{gap.x / parts, gap.y / parts};
  const double middle =
      dot(map.centre_of({map.width / 2, map.height / 2}) - a, step) / dot(step, step);
  const double span = map.width + map.height + 4.0;
  const double first = std::max(1.0, std::floor(middle - span));
  const double count = std::min(parts - first, 2 * span);
  for (int j = 0; j < count; ++j) visit(a + (first + j) * step);
}

/// The distance to the nearest of some cells, for each cell of a window.
class DistanceField {
 public:
  void clear(const ReachableWindow& window) {
    box_ = window.box;
    window.fill(distances_, box_.size(), std::numeric_limits<float>::infinity());
  }

  /// The source may lie outside the window: it enters through the nearest row.
  void add_source(Cell source) {
    if (distances_.empty()) return;
    const int y = std::clamp(source.y, box_.first.y, box_.end().y - 1);
    float* row = &distances_[box_.index_of({box_.first.x, y})];
    const auto across = static_cast<float>(std::abs(source.y - y));
    const int column = source.x - box_.first.x;
    for (int x = 0; x < box_.width; ++x) {
      row[x] = std::min(row[x], across + std::abs(static_cast<float>(x - column)));
    }
  }

  /// Carries the distances from row to row, once all sources are in.
  void spread() {
    for (int y = 1; y < box_.height; ++y) follow(y, y - 1);
    for (int y = box_.height - 2; y >= 0; --y) follow(y, y + 1);
  }

  const CellBox& box() const { return box_; }
  float operator[](std::int32_t index) const { return distances_[index]; }

 private:
  void follow(std::size_t y, std::size_t neighbour) {
    float* row = &distances_[y * box_.width];
    const float* before = &distances_[neighbour * box_.width];
    for (int x = 0; x < box_.width; ++x) row[x] = std::min(row[x], before[x] + 1);
  }

  CellBox box_;
  std::vector<float> distances_;
};

enum class Target : std::uint8_t { path, goal };
enum class Measured : std::uint8_t { centre, nose };
enum class Aggregation : std::uint8_t { last, sum, product };

Aggregation read_aggregation(const CriticSetup& setup) {
  const std::string word = lower_case(setup.read<std::string>("aggregation_type", "last"));
  if (word == "sum") return Aggregation::sum;
  if (word == "product") return Aggregation::product;
  if (word != "last") {
    setup.warnings.add(fmt::format(
        "{}.aggregation_type {} is none of last, sum and product; it counts as last, as in Nav2",
        setup.name, word));
  }
  return Aggregation::last;
}

class DistanceCritic final : public TrajectoryCritic {
 public:
  DistanceCritic(const CriticSetup& setup, Target target, Measured measured)
      : target_(target),
        measured_(measured),
        aggregation_(read_aggregation(setup)),
        nose_(measured == Measured::nose ? setup.read("forward_point_distance", 0.325) : 0) {
    setup.reader.require(std::abs(nose_) <= 1000, setup.name + ".forward_point_distance",
                         "must be within 1000 m");
  }

  bool prepare(const Cycle& cycle) override {
    map_ = &cycle.costmap;
    const Point2 robot = cycle.pose.position();
    const Point2 to_goal = cycle.goal.position() - robot;
    silent_ = target_ == Target::path && measured_ == Measured::nose &&
              dot(to_goal, to_goal) <= nose_ * nose_;
    const Point2 corner{cycle.reach, cycle.reach};
    may_leave_map_ = !map_->cell_at(robot - corner) || !map_->cell_at(robot + corner);

    Point2 end_shift;
    if (target_ == Target::goal && measured_ == Measured::nose) {
      end_shift = nose_ * unit_vector(std::atan2(to_goal.y, to_goal.x));
    }
    field_.clear(ReachableWindow(cycle, std::abs(nose_)));
    has_sources_ = add_sources(cycle.plan, end_shift);
    field_.spread();
    return has_sources_;
  }

  double weight(double scale) const override {
    return silent_ ? 0 : map_->resolution * 0.5 * scale;
  }

  void score(const TrajectoryBatch& batch, BatchScores& scores) override {
    if (measured_ == Measured::centre) check_poses(batch, scores);
    if (aggregation_ == Aggregation::last) {
      measure(batch, batch.poses - 1, scores, scores.raw);
      return;
    }
    const bool multiplies = aggregation_ == Aggregation::product;
    scores.raw.fill(multiplies ? 1 : 0);
    TrajectoryBatch::Column values{};
    for (std::size_t k = 0; k < batch.poses; ++k) {
      measure(batch, k, scores, values);
      for (std::size_t i = 0; i < batch.size; ++i) {
        double& raw = scores.raw[i];
        if (!multiplies) raw += values[i];
        if (multiplies) raw = raw == 0 || values[i] == 0 ? 0 : raw * values[i];
      }
    }
  }

 private:
  /// Takes the plan's first unbroken run of known cells. False if there is none.
  bool add_sources(std::span<const Pose2> plan, Point2 end_shift) {
    std::optional<Cell> last;
    bool run_ended = false;
    const auto visit = [&](Point2 point) {
      const std::optional<Cell> cell = map_->cell_at(point);
      if (!cell || (*map_)[*cell] == unknown_cost) {
        run_ended = last.has_value();
      } else if (!run_ended && cell != last) {
        if (target_ == Target::path) field_.add_source(*cell);
        last = cell;
      }
    };
    for (std::size_t i = 0; i < plan.size() && !run_ended; ++i) {
      const Point2 point = plan[i].position() + (i + 1 == plan.size() ? end_shift : Point2{});
      if (i > 0) fill_gap(*map_, plan[i - 1].position(), point, visit);
      visit(point);
    }
    if (last && target_ == Target::goal) field_.add_source(*last);
    return last.has_value();
  }

  void check_poses(const TrajectoryBatch& batch, BatchScores& scores) const {
    if (!has_sources_ && map_->cell_at(batch.position(0, 0))) {
      for (const std::size_t i : scores.open()) scores.reject(i, at_pose("unreachable", 0));
    }
    if (!may_leave_map_) return;
    for (const std::size_t i : scores.open()) {
      if (map_->cell_at({batch.min_x[i], batch.min_y[i]}) &&
          map_->cell_at({batch.max_x[i], batch.max_y[i]})) {
        continue;
      }
      std::size_t k = 0;
      while (map_->cell_at(batch.position(i, k))) ++k;
      scores.reject(i, at_pose("off_map", k));
    }
  }

  void measure(const TrajectoryBatch& batch, std::size_t pose, BatchScores& scores,
               TrajectoryBatch::Column& values) {
    std::span<const double> x = batch.x.subspan(pose * batch.stride, batch.stride);
    std::span<const double> y = batch.y.subspan(pose * batch.stride, batch.stride);
    if (measured_ == Measured::nose) {
      const Point2 ahead = nose_ * Point2{batch.cos_yaw[pose], batch.sin_yaw[pose]};
      std::ranges::transform(x, nose_x_.begin(), [=](double value) { return value + ahead.x; });
      std::ranges::transform(y, nose_y_.begin(), [=](double value) { return value + ahead.y; });
      x = nose_x_;
      y = nose_y_;
    }
    map_->locate(field_.box(), x.data(), y.data(), cells_, batch.stride, cells_.size());
    const auto unreachable = static_cast<double>(map_->cells.size() + 1);
    for (const std::size_t i : scores.open()) {
      if (cells_[i] < 0) {
        scores.reject(i, at_pose("off_map", pose));
      } else {
        values[i] = has_sources_ ? field_[cells_[i]] : unreachable;
      }
    }
  }

  Target target_;
  Measured measured_;
  Aggregation aggregation_;
  double nose_;  ///< m ahead of the centre

  const Costmap* map_ = nullptr;
  DistanceField field_;
  bool has_sources_ = false;
  bool silent_ = false;
  bool may_leave_map_ = false;
  TrajectoryBatch::Column nose_x_{}, nose_y_{};
  std::array<std::int32_t, TrajectoryBatch::capacity> cells_{};
};

}  // namespace

void add_distance_critics(CriticRegistry& registry) {
  const auto add = [&](const std::string& name, Target target, Measured measured) {
    registry.add(name, [=](const CriticSetup& setup) {
      return std::make_unique<DistanceCritic>(setup, target, measured);
    });
  };
  add("PathDist", Target::path, Measured::centre);
  add("GoalDist", Target::goal, Measured::centre);
  add("PathAlign", Target::path, Measured::nose);
  add("GoalAlign", Target::goal, Measured::nose);
}

}  // namespace trajudge::critics
