#include "support/instruction_sets.hpp"

#include <gtest/gtest.h>
#include <hwy/targets.h>

namespace trajudge::testing {

void for_each_instruction_set(const std::function<void()>& check) {
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    check();
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace trajudge::testing
