#include "trajudge/trajectory/stamp.hpp"

#include <cmath>

#include "support/errors.hpp"

namespace trajudge {
namespace {

TEST(Stamp, TakesTheDecimalThatWasWritten) {
  EXPECT_EQ(stamp_from_seconds(1700000000.1).count(), 1'700'000'000'100'000'000);
  EXPECT_EQ(stamp_from_seconds(1700000000.123456).count(), 1'700'000'000'123'456'000);
  EXPECT_EQ(stamp_from_seconds(69.904673315).count(), 69'904'673'315);
  EXPECT_EQ(stamp_from_seconds(-0.25).count(), -250'000'000);
}

TEST(Stamp, PrintsEveryNanosecond) {
  EXPECT_EQ(format_seconds(Stamp(1'700'000'000'000'000'001)), "1700000000.000000001");
  EXPECT_EQ(format_seconds(Stamp(100'000'000'000)), "100.0");
  EXPECT_EQ(format_seconds(Stamp(-250'000'000)), "-0.25");
}

TEST(Stamp, RefusesOtherUnits) {
  EXPECT_THAT([] { stamp_from_seconds(1.7e18); }, testing::refuses("seconds"));
  EXPECT_THAT([] { stamp_from_seconds(NAN); }, testing::refuses("out of range"));
}

}  // namespace
}  // namespace trajudge
