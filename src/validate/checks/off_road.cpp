#include <algorithm>
#include <cmath>
#include <mutex>
#include <utility>

#include "trajudge/geometry/border.hpp"
#include "validate/checks/builtin.hpp"

namespace trajudge::validate {
namespace {

/// A footprint that only touches the edge is on the road.
constexpr double touch = 3e-3;  // m

constexpr Rule overhang_rule{"overhang", "m"};

/// Where a path first reaches over a border.
struct Crossing {
  std::size_t step = 0;
  double fraction = 0;
};

/// A border, and how far the cycle's origin is from it.
class Fence {
 public:
  Fence() = default;
  explicit Fence(const Border& border) : border_(&border) {}

  const Border& border() const { return *border_; }

  void set_origin(Point2 origin) {
    origin_ = origin;
    origin_distance_ = border_->signed_distance(origin);
  }

  /// Of `body` on `path`, which does not cross before `first_step`.
  std::optional<Crossing> first_crossing(const VehiclePath& path, const Box2& body,
                                         std::size_t first_step) const {
    if (first_step == 0 && is_outside(path.pose(0).position())) return Crossing{};
    std::optional<Crossing> first;
    Sweep sweep = path.sweep();
    sweep.body = body;
    sweep.first = first_step;
    for_each_suspect(sweep, border_->tree(), [&](const Suspect& suspect) {
      const bool same_step = first && suspect.move == first->step;
      if (!same_step || suspect.earliest < first->fraction) {
        const auto fraction =
            first_contact(body, path.step(suspect.move), border_->segments()[suspect.item]);
        if (fraction && (!same_step || *fraction < first->fraction))
          first = {suspect.move, *fraction};
      }
      return first ? first->step + 1 : sweep.end;
    });
    return first;
  }

 private:
  bool is_outside(Point2 point) const {
    const bool as_origin = norm(point - origin_) < std::abs(origin_distance_);
    return (as_origin ? origin_distance_ : border_->signed_distance(point)) > 0;
  }

  const Border* border_ = nullptr;
  Point2 origin_;
  double origin_distance_ = 0;
};

/// Spares the validators of many logs on one map from each tracing its edge.
class Tracings {
 public:
  std::shared_ptr<const TracedBorders> of(const std::shared_ptr<const Road>& road, double sliver,
                                          double margin) {
    std::unique_lock lock(mutex_);
    if (road_.lock() == road && widths_ == std::pair(sliver, margin)) return borders_;
    lock.unlock();
    std::vector<Polygon> outlines;
    for (const Road::Area& area : road->areas()) outlines.push_back(area.outline);
    auto borders =
        std::make_shared<const TracedBorders>(trace_borders(std::move(outlines), sliver, margin));
    lock.lock();
    road_ = road;
    widths_ = {sliver, margin};
    return borders_ = borders;
  }

 private:
  std::mutex mutex_;
  std::weak_ptr<const Road> road_;
  std::pair<double, double> widths_;
  std::shared_ptr<const TracedBorders> borders_;
};

class OffRoad final : public Check {
 public:
  OffRoad(const CheckSetup& setup, std::shared_ptr<Tracings> tracings)
      : tracings_(std::move(tracings)),
        body_(setup.vehicle.footprint().grown(-touch)),
        danger_depth_(setup.limit("danger_depth", 0.3)),
        sliver_(setup.limit("sliver_width", 0.05)) {}

  void prepare(const CheckContext& context, std::vector<NotRun>& not_run) override {
    if (!context.scene.road) {
      not_run.push_back({.missing = "road"});
      return;
    }
    if (context.scene.road != road_) trace_edge(context.scene.road);
    edge_.set_origin(context.origin);
    danger_.set_origin(context.origin);
  }

  void run(const CheckedCandidate& candidate, std::vector<Finding>& findings) const override {
    const VehiclePath& path = candidate.path;
    const std::optional<Crossing> leaves = edge_.first_crossing(path, body_, 0);
    if (!leaves) return;
    const double time =
        path.points.t[leaves->step] + leaves->fraction * path.duration(leaves->step);
    if (const auto deep = danger_.first_crossing(path, body_, leaves->step)) {
      const double depth = depth_at(path, deep->step + (deep->fraction > 0 ? 1 : 0));
      findings.push_back({overhang_rule, RiskLevel::danger, time,
                          std::max(depth, danger_depth_ + touch), danger_depth_});
    } else {
      findings.push_back(
          {overhang_rule, RiskLevel::low_caution, time,
           std::clamp(greatest_depth(path, leaves->step), touch, danger_depth_ + touch), 0});
    }
  }

 private:
  /// All of it at once, so that no later cycle has to.
  void trace_edge(const std::shared_ptr<const Road>& road) {
    borders_ = tracings_->of(road, sliver_, danger_depth_);
    edge_ = Fence(borders_->edge);
    danger_ = Fence(borders_->widened);
    road_ = road;
  }

  double depth_at(const VehiclePath& path, std::size_t point,
                  std::optional<double> at_most = {}) const {
    const Pose2 pose = path.pose(point);
    return edge_.border().overhang(path.footprint.placed(pose.position(), unit_vector(pose.yaw)),
                                   at_most);
  }

  /// At the points from `first` on, of a path that stays within the danger fence.
  double greatest_depth(const VehiclePath& path, std::size_t first) const {
    double depth = 0;
    std::size_t block = first / lanes_per_block;
    unsigned measured = 0;  // A bit for each point of that block.
    Sweep sweep = path.sweep(0.0);
    sweep.first = first;
    for_each_suspect(sweep, edge_.border().tree(), [&](const Suspect& suspect) {
      if (suspect.move / lanes_per_block != block) measured = 0;
      block = suspect.move / lanes_per_block;
      const unsigned bit = 1U << (suspect.move % lanes_per_block);
      if ((measured & bit) == 0)
        depth = std::max(depth, depth_at(path, suspect.move, danger_depth_ + 4 * touch));
      measured |= bit;
      return sweep.end;
    });
    return depth;
  }

  std::shared_ptr<Tracings> tracings_;
  Box2 body_;
  double danger_depth_;
  double sliver_;
  std::shared_ptr<const Road> road_;
  std::shared_ptr<const TracedBorders> borders_;
  Fence edge_;
  Fence danger_;
};

}  // namespace

CheckRegistry::Factory off_road_factory() {
  return [tracings = std::make_shared<Tracings>()](const CheckSetup& setup) {
    return std::make_unique<OffRoad>(setup, tracings);
  };
}

}  // namespace trajudge::validate
