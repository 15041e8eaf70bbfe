#ifdef __x86_64__

#include "x86_targets.hpp"

#include <gtest/gtest.h>

namespace trajudge::cli {
namespace {

TEST(X86Targets, AgreeWithHighwaysOwn) {
  constexpr std::int64_t compared = HWY_SSSE3 | HWY_SSE4 | HWY_AVX2 | HWY_AVX3;
  EXPECT_EQ(x86_targets() & compared, hwy::SupportedTargets() & compared);
}

}  // namespace
}  // namespace trajudge::cli

#endif
