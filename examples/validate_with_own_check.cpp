// Adds a check of one's own to the validator: no reversing faster than a walk.
#include <array>
#include <iostream>
#include <vector>

#include "trajudge/validate/validator.hpp"

namespace {

using namespace trajudge;

class Reversing final : public validate::Check {
 public:
  explicit Reversing(const validate::CheckSetup& setup) : limit_(setup.limit("max_speed", 1.5)) {}

  void run(const validate::CheckedCandidate& candidate,
           std::vector<validate::Finding>& findings) const override {
    validate::check_range(candidate, candidate.kinematics.speed, -limit_, 100, {"speed", "m/s"},
                          RiskLevel::high_caution, findings);
  }

 private:
  double limit_;
};

}  // namespace

int main() {
  validate::CheckRegistry checks = validate::builtin_checks();
  checks.add<Reversing>("reversing");
  validate::Validator validator({{"validator.reversing.max_speed", 2.0}}, 1, checks);

  const std::array t{0.0, 1.0};
  const std::array x{0.0, -3.0};
  const std::array zeros{0.0, 0.0};
  const std::array v{-3.0, -3.0};
  CandidateBatch candidates;
  candidates.add({.id = "back_up"}, {t, x, zeros, zeros, v, {}});

  const validate::ValidatorResult& result = validator.process(candidates, {});
  for (const validate::Finding& finding : result.findings(0)) {
    std::cout << finding.check << ": " << finding.value << ' ' << finding.rule.unit << '\n';
  }
  return result.candidates[0].risk == RiskLevel::high_caution ? 0 : 1;
}
