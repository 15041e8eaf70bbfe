#include "validate/checks/builtin.hpp"

namespace trajudge::validate {
namespace {

/// The default bounds are those of the nuPlan benchmark.
class Comfort final : public Check {
 public:
  explicit Comfort(const CheckSetup& setup)
      : acceleration_(setup.limit("max_acceleration", 2.40)),
        deceleration_(setup.limit("max_deceleration", 4.05)),
        lateral_(setup.limit("max_lateral_acceleration", 4.89)),
        jerk_(setup.limit("max_jerk", 4.13)),
        yaw_rate_(setup.limit("max_yaw_rate", 0.95)) {}

  void run(const CheckedCandidate& candidate, std::vector<Finding>& findings) const override {
    const auto check = [&](const Series& series, double low, double high, Rule rule) {
      check_range(candidate, series, low, high, rule, RiskLevel::low_caution, findings);
    };
    const Kinematics& motion = candidate.kinematics;
    check(motion.acceleration, -deceleration_, acceleration_, {"acceleration", "m/s²"});
    check(motion.lateral_acceleration, -lateral_, lateral_, {"lateral_acceleration", "m/s²"});
    check(motion.jerk, -jerk_, jerk_, {"jerk", "m/s³"});
    check(motion.yaw_rate, -yaw_rate_, yaw_rate_, {"yaw_rate", "rad/s"});
  }

 private:
  double acceleration_;
  double deceleration_;
  double lateral_;
  double jerk_;
  double yaw_rate_;
};

}  // namespace

std::unique_ptr<Check> make_comfort(const CheckSetup& setup) {
  return std::make_unique<Comfort>(setup);
}

}  // namespace trajudge::validate
