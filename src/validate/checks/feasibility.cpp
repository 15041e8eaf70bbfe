#include <algorithm>
#include <cmath>
#include <limits>

#include "trajudge/trajectory/interpolation.hpp"
#include "validate/checks/builtin.hpp"

namespace trajudge::validate {
namespace {

constexpr RiskLevel risk = RiskLevel::high_caution;
constexpr Rule speed_limit_rule{"speed_limit", "m/s"};
constexpr Rule ego_distance_rule{"ego_distance", "m"};
constexpr Rule ego_speed_rule{"ego_speed", "m/s"};

/// A plan at the limit may be over it by the rounding of km/h to m/s.
constexpr double speed_rounding = 0.01;  // m/s

/// Whether the vehicle can, and may, follow the plan from where it is.
class Feasibility final : public Check {
 public:
  explicit Feasibility(const CheckSetup& setup)
      : acceleration_(setup.limit("max_acceleration", 5)),
        deceleration_(setup.limit("max_deceleration", 5)),
        steering_(setup.vehicle.max_steer_angle),
        steering_rate_(setup.limit("max_steering_rate", 0.3)),
        ego_distance_(setup.limit("max_ego_distance", 1)),
        ego_speed_gap_(setup.limit("max_ego_speed_gap", 2)) {}

  void prepare(const CheckContext& context, std::vector<NotRun>& not_run) override {
    scene_ = &context.scene;
    const auto lanes = scene_->road ? scene_->road->lowest_speed_limit() : std::nullopt;
    lowest_lane_limit_ = lanes.value_or(no_limit);
    if (!lanes && !scene_->speed_limit)
      not_run.push_back({{}, speed_limit_rule.name, "speed limit"});
    if (!scene_->ego) not_run.push_back({{}, ego_distance_rule.name, "ego pose"});
    if (!scene_->ego || !scene_->ego->v_known)
      not_run.push_back({{}, ego_speed_rule.name, "ego speed"});
  }

  void run(const CheckedCandidate& candidate, std::vector<Finding>& findings) const override {
    const Kinematics& motion = candidate.kinematics;
    check_range(candidate, motion.acceleration, -deceleration_, acceleration_,
                {"acceleration", "m/s²"}, risk, findings);
    check_range(candidate, motion.steering, -steering_, steering_, {"steering", "rad"}, risk,
                findings);
    check_range(candidate, motion.steering_rate, -steering_rate_, steering_rate_,
                {"steering_rate", "rad/s"}, risk, findings);
    check_speed(candidate, findings);
    if (scene_->ego) check_start(candidate.path.points, *scene_->ego, findings);
  }

 private:
  static constexpr double no_limit = std::numeric_limits<double>::infinity();

  void check_speed(const CheckedCandidate& candidate, std::vector<Finding>& findings) const {
    const double overall = scene_->speed_limit.value_or(no_limit);
    const Series& speeds = candidate.kinematics.speed;
    const double fastest = std::max(speeds.most, -speeds.least) - speed_rounding;
    if (fastest <= std::min(overall, lowest_lane_limit_)) return;
    const CandidatePoints& points = candidate.path.points;
    const double lowest_near = fastest > lowest_lane_limit_ ? lowest_limit_near(points) : no_limit;
    for (std::size_t i = 0; i < points.size(); ++i) {
      const double speed = std::abs(points.v[i]);
      double limit = overall;
      if (speed > lowest_near + speed_rounding) {
        limit = std::min(
            limit, scene_->road->speed_limit_at({points.x[i], points.y[i]}).value_or(no_limit));
      }
      if (speed <= limit + speed_rounding) continue;
      findings.push_back({speed_limit_rule, risk, points.t[i], speed, limit});
      return;
    }
  }

  /// Most plans come near no slow lane, and so need no look-up for each point.
  double lowest_limit_near(const CandidatePoints& points) const {
    const Point2 first{points.x.front(), points.y.front()};
    const Box2 chord = Box2::between(first, {points.x.back(), points.y.back()});
    Box2 around = chord;
    for (std::size_t i = 0; i < points.size(); ++i) {
      const Point2 local = unrotated(Point2{points.x[i], points.y[i]} - chord.centre, chord.axis);
      around.half_length = std::max(around.half_length, std::abs(local.x));
      around.half_width = std::max(around.half_width, std::abs(local.y));
    }
    double lowest = no_limit;
    scene_->road->tree().for_each_near(around, [&](std::size_t area) {
      lowest = std::min(lowest, scene_->road->areas()[area].speed_limit.value_or(no_limit));
    });
    return lowest;
  }

  void check_start(const CandidatePoints& points, const EgoState& ego,
                   std::vector<Finding>& findings) const {
    const auto position = [&](std::size_t i) { return Point2{points.x[i], points.y[i]}; };
    const auto speed_gap = [&](double speed) { return ego.v_known ? std::abs(speed - ego.v) : 0; };
    if (norm(position(0) - ego.position()) <= ego_distance_ &&
        speed_gap(points.v[0]) <= ego_speed_gap_)
      return;

    Between nearest;
    double least = no_limit;
    for (std::size_t i = 0; i + 1 < points.size(); ++i) {
      const double fraction = nearest_fraction(ego.position(), position(i), position(i + 1));
      const Point2 offset =
          position(i) + fraction * (position(i + 1) - position(i)) - ego.position();
      if (dot(offset, offset) >= least) continue;
      least = dot(offset, offset);
      nearest = {i, fraction};
    }
    const double time = nearest.of(points.t);
    if (const double distance = std::sqrt(least); distance > ego_distance_) {
      findings.push_back({ego_distance_rule, risk, time, distance, ego_distance_});
    }
    if (const double gap = speed_gap(nearest.of(points.v)); gap > ego_speed_gap_) {
      findings.push_back({ego_speed_rule, risk, time, gap, ego_speed_gap_});
    }
  }

  double acceleration_;
  double deceleration_;
  double steering_;
  double steering_rate_;
  double ego_distance_;
  double ego_speed_gap_;
  const Scene* scene_ = nullptr;
  double lowest_lane_limit_ = no_limit;
};

}  // namespace

std::unique_ptr<Check> make_feasibility(const CheckSetup& setup) {
  return std::make_unique<Feasibility>(setup);
}

}  // namespace trajudge::validate
