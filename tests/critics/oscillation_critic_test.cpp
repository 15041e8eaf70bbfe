#include "trajudge/critics/oscillation_critic.hpp"

#include <gtest/gtest.h>

#include <limits>

#include "support/allocations.hpp"
#include "support/errors.hpp"

namespace trajudge::critics {
namespace {

using testing::refuses;

constexpr Twist forward{0.1, 0, 0};
constexpr Twist backward{-0.1, 0, 0};
constexpr Twist left{0, 0, 0.5};
constexpr Twist right{0, 0, -0.5};
constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

void step(OscillationCritic& critic, double seconds, const Pose2& pose, const Twist& command) {
  critic.prepare(pose, stamp_from_seconds(seconds));
  critic.debrief(command);
}

/// A critic that has seen `first` and then, at 100 s and at `pose`, `second`.
OscillationCritic after(const Twist& first, const Twist& second,
                        const OscillationOptions& options = {}, const Pose2& pose = {}) {
  OscillationCritic critic(options);
  step(critic, 99.9, pose, first);
  step(critic, 100, pose, second);
  return critic;
}

TEST(OscillationCritic, BansForwardTwoMillimetresAfterTurningBack) {
  OscillationCritic critic = after(forward, backward);
  step(critic, 100.2, {-0.002, 0, 0}, backward);
  EXPECT_FALSE(critic.score(forward).valid);
  EXPECT_TRUE(critic.score(backward).valid);
  EXPECT_TRUE(critic.score(left).valid);
}

TEST(OscillationCritic, LiftsTheBanOnlyBeyondTheDistanceAndInDebrief) {
  OscillationCritic critic = after(forward, backward);
  step(critic, 100.5, {-0.05, 0, 0}, backward);
  critic.prepare({-1, 0, 0}, stamp_from_seconds(101));
  EXPECT_FALSE(critic.score(forward).valid);
  critic.debrief(backward);
  EXPECT_TRUE(critic.score(forward).valid);
  step(critic, 101.1, {-1, 0, 0}, forward);
  EXPECT_FALSE(critic.has_bans()) << "a reset forgets the signs too";
}

TEST(OscillationCritic, ScoresZeroOrMinusFive) {
  const OscillationCritic critic = after(forward, backward);
  EXPECT_EQ(critic.score(forward).score, -5);
  EXPECT_EQ(critic.score(backward).score, 0);
  const std::array vx{0.1, -0.1, 0.0, not_a_number};
  const std::array<double, 4> zeros{};
  std::array<double, 4> scores{};
  critic.score(vx, zeros, zeros, scores);
  EXPECT_EQ(scores, (std::array<double, 4>{-5, 0, 0, -5}));
  EXPECT_THAT([&] { critic.score(vx, {}, zeros, scores); }, refuses("same length"));
}

TEST(OscillationCritic, WrapsTheAngleThatLiftsABan) {
  OscillationCritic critic = after(right, left, {}, {0, 0, 3.13});
  step(critic, 100.1, {0, 0, -3.133}, left);
  EXPECT_TRUE(critic.has_bans());
  step(critic, 100.2, {0, 0, -2.9}, left);
  EXPECT_FALSE(critic.has_bans());
}

TEST(OscillationCritic, TakesATinyComponentForZero) {
  EXPECT_FALSE(after(left, {0, 0, -1e-6}).has_bans());
  EXPECT_TRUE(after(left, {0, 0, -2e-6}).has_bans());
  EXPECT_TRUE(after(left, right).score({0, 0, 1e-6}).valid);
}

TEST(OscillationCritic, RestartsItsTimerWhenTheClockJumpsBack) {
  OscillationCritic critic = after(forward, backward, {.oscillation_reset_time = 1});
  step(critic, 0, {}, {});
  step(critic, 1, {}, {});
  EXPECT_TRUE(critic.has_bans());
  step(critic, 1.000000001, {}, {});
  EXPECT_FALSE(critic.has_bans());
}

TEST(OscillationCritic, ReplacesTheBanOfAnAxisAtANewFlip) {
  OscillationCritic critic = after(forward, backward);
  step(critic, 100.1, {}, forward);
  EXPECT_TRUE(critic.score(forward).valid);
  EXPECT_FALSE(critic.score(backward).valid);
}

TEST(OscillationCritic, AppliesOnlyTheBanOnXAtSpeed) {
  EXPECT_FALSE(after(left, right).score({0.05, 0, 0.3}).valid);
  EXPECT_TRUE(after(left, right).score({0.2, 0, 0.3}).valid);
  EXPECT_TRUE(after({0, 0.1, 0}, {0, -0.1, 0}).score({-0.2, 0.1, 0}).valid);
  EXPECT_FALSE(after(left, right, {.x_only_threshold = -1}).score({0.2, 0, 0.3}).valid);
  EXPECT_FALSE(after({0.2, 0, 1}, {0.2, 0, -1}).has_bans());
}

TEST(OscillationCritic, EndsABanAfterFiveSecondsUnlessThatIsOff) {
  OscillationCritic critic = after(forward, backward);
  step(critic, 105, {}, {});
  EXPECT_TRUE(critic.has_bans());
  step(critic, 105.1, {}, {});
  EXPECT_FALSE(critic.has_bans());
  critic = after(forward, backward, {.oscillation_reset_time = -1});
  step(critic, 3700, {}, {});
  EXPECT_TRUE(critic.has_bans());
  critic.reset();
  EXPECT_FALSE(critic.has_bans());
}

TEST(OscillationCritic, RefusesWhatIsNotFiniteAndKeepsItsState) {
  OscillationCritic critic = after(forward, backward);
  EXPECT_FALSE(critic.score({0, not_a_number, 0}).valid);
  EXPECT_THAT([&] { critic.prepare({not_a_number, 0, 0}, {}); }, refuses("pose", "not finite"));
  EXPECT_THAT([&] { critic.debrief({0.1, 0, not_a_number}); }, refuses("command", "not finite"));
  EXPECT_EQ(critic.ban(Axis::x)->sign, 1);
  EXPECT_THAT([] { return OscillationCritic({.oscillation_reset_dist = not_a_number}); },
              refuses("oscillation_reset_dist"));
}

TEST(OscillationCritic, SaysWhatWouldLiftABan) {
  OscillationCritic critic = after(forward, backward, {.oscillation_reset_angle = -1});
  step(critic, 101, {-0.002, 0, 0}, backward);
  EXPECT_EQ(to_string(*critic.ban_against(forward)),
            "+x is banned since 100.0 s, until the robot moves 0.048 m more or waits 4 s");
  EXPECT_FALSE(critic.ban_against(backward));
  EXPECT_THAT(to_string(*after(left, right, {-1, -1, -1}).ban(Axis::theta)),
              ::testing::EndsWith("gets a new plan"));
}

TEST(OscillationCritic, AllocatesNothingInACycle) {
  OscillationCritic critic = after(forward, backward);
  const auto cycle = [&] {
    step(critic, 101, {}, forward);
    EXPECT_TRUE(critic.ban_against(backward));
  };
  EXPECT_EQ(testing::count_allocations(cycle), 0U);
}

}  // namespace
}  // namespace trajudge::critics
