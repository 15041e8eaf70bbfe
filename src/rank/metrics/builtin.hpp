#pragma once

#include <memory>

#include "trajudge/rank/metric.hpp"

namespace trajudge::rank {

std::unique_ptr<Metric> make_lateral_acceleration(const MetricSetup& setup);
std::unique_ptr<Metric> make_longitudinal_jerk(const MetricSetup& setup);
std::unique_ptr<Metric> make_travel_distance(const MetricSetup& setup);
std::unique_ptr<Metric> make_lateral_deviation(const MetricSetup& setup);
std::unique_ptr<Metric> make_steering_consistency(const MetricSetup& setup);
std::unique_ptr<Metric> make_trajectory_consistency(const MetricSetup& setup);
std::unique_ptr<Metric> make_time_to_collision(const MetricSetup& setup);

}  // namespace trajudge::rank
