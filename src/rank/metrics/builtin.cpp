#include "rank/metrics/builtin.hpp"

namespace trajudge::rank {

MetricRegistry builtin_metrics() {
  MetricRegistry registry;
  registry.add("LateralAcceleration", make_lateral_acceleration);
  registry.add("LongitudinalJerk", make_longitudinal_jerk);
  registry.add("TravelDistance", make_travel_distance);
  registry.add("LateralDeviation", make_lateral_deviation);
  registry.add("SteeringConsistency", make_steering_consistency);
  registry.add("TrajectoryConsistency", make_trajectory_consistency);
  registry.add("TimeToCollision", make_time_to_collision);
  return registry;
}

}  // namespace trajudge::rank
