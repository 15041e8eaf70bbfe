// A critic of one's own: go slowly near a person, and never come within half a metre.

#include <algorithm>
#include <cstdio>
#include <vector>

#include "trajudge/critics/planner.hpp"

using namespace trajudge;
using namespace trajudge::critics;

namespace {

class KeepAway final : public TrajectoryCritic {
 public:
  explicit KeepAway(const CriticSetup& setup)
      : person_{setup.read("x", 0.0), setup.read("y", 0.0)}, margin_(setup.read("margin", 0.5)) {}

  void score(const TrajectoryBatch& batch, BatchScores& scores) override {
    for (const std::size_t i : scores.open()) {
      for (std::uint32_t pose = 0; pose < batch.poses; ++pose) {
        const double distance = norm(batch.position(i, pose) - person_);
        if (distance < margin_) {
          scores.reject(i, {.reason = "too_near_a_person", .pose = pose});
          break;
        }
        scores.raw[i] = std::max(scores.raw[i], batch.vx[i] / distance);
      }
    }
  }

 private:
  Point2 person_;
  double margin_;
};

}  // namespace

int main() try {
  CriticRegistry registry = builtin_critics();
  registry.add<KeepAway>("KeepAway");

  ParameterTree parameters = stock_parameters();
  parameters.merge(
      {{"critics", std::vector<std::string>{"BaseObstacle", "KeepAway", "PathDist", "GoalDist"}},
       {"KeepAway.x", 0.8},
       {"KeepAway.y", 0.2},
       {"KeepAway.scale", 2.0}});
  Warnings warnings;
  DwbPlanner planner(parameters, warnings, registry);

  const Costmap costmap({.origin = {-1.5, -1.5}, .resolution = 0.05, .width = 60, .height = 60}, 0);
  const std::vector<Pose2> plan{{0, 0, 0}, {1.4, 0, 0}};
  const PlanResult& result = planner.plan(costmap, {.plan = plan, .goal = {5, 0, 0}});

  std::printf("vx %.3f, wz %.3f; %zu of %zu candidates are legal\n", result.command.vx,
              result.command.wz, result.legal, result.candidates.size());
  return result.best && result.legal < result.candidates.size() ? 0 : 1;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
