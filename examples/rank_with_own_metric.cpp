// Ranks three plans with the built-in metrics and one of our own.
#include <iostream>

#include "own_project/speeding.hpp"
#include "trajudge/rank/wrapper.hpp"

namespace {

using namespace trajudge;

void add_straight_plan(CandidateBatch& batch, const std::string& id, double speed) {
  const PointColumns<double> points =
      batch.add({.id = id, .generator = "DiffusionPlanner_0", .risk = RiskLevel::safe}, 80);
  for (std::size_t j = 0; j < points.size(); ++j) {
    points.t[j] = 0.1 * static_cast<double>(j);
    points.x[j] = speed * points.t[j];
    points.y[j] = 0;
    points.yaw[j] = 0;
    points.v[j] = speed;
  }
}

}  // namespace

int main() {
  rank::MetricRegistry metrics = rank::builtin_metrics();
  metrics.add<Speeding>("Speeding");
  const std::vector<std::string> names{"TravelDistance", "LateralDeviation", "Speeding"};
  rank::TrajectoryRankerWrapper ranker({{"evaluation.enable", true},
                                        {"evaluation.plugin_names", names},
                                        {"evaluation.speeding.limit", 10.0},
                                        {"evaluation.speeding.maximum", 5.0}},
                                       1, metrics);
  const Polyline lane{{0, 0}, {200, 0}};
  ranker.set_centerline({{lane}});

  CandidateBatch plans;
  add_straight_plan(plans, "slow", 6);
  add_straight_plan(plans, "lawful", 10);
  add_straight_plan(plans, "fast", 14);

  const rank::RankerResult& result = ranker.rank(plans, {.ego = EgoState{.v = 10}});
  std::cout << plans.info(*result.best_index).id << " beats " << plans.info(result.margin->over).id
            << " by " << result.margin->score << ", mostly on "
            << result.metric_names[*result.margin->metric] << '\n';
  return result.best_index == 1 ? 0 : 1;
}
