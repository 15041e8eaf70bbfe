// A metric, a check and a critic for `trajudge --plugin libown_plugin.so`.
#include "trajudge/replay/plugin.hpp"

#include <cmath>

#include "speeding.hpp"

namespace {

using namespace trajudge;

/// Holds the speed below `validator.yard_speed.limit`.
class YardSpeed : public validate::Check {
 public:
  explicit YardSpeed(const validate::CheckSetup& setup) : limit_(setup.limit("limit", 30)) {}

  void run(const validate::CheckedCandidate& candidate,
           std::vector<validate::Finding>& findings) const override {
    check_range(candidate, candidate.kinematics.speed, -limit_, limit_, {"speed", "m/s"},
                RiskLevel::high_caution, findings);
  }

 private:
  double limit_;
};

/// Prefers the lesser turn rate.
class GoStraight : public critics::TrajectoryCritic {
 public:
  void score(const critics::TrajectoryBatch& batch, critics::BatchScores& scores) override {
    for (const std::size_t i : scores.open()) scores.raw[i] = std::abs(batch.wz);
  }
};

}  // namespace

TRAJUDGE_PLUGIN(registries) {
  registries.metrics.add<Speeding>("Speeding");
  registries.checks.add<YardSpeed>("yard_speed");
  registries.critics.add<GoStraight>("GoStraight");
}
