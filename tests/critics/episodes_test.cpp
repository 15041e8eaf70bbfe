#include "trajudge/critics/episodes.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <limits>
#include <numbers>
#include <random>

#include "labelled_drives.hpp"
#include "support/errors.hpp"

namespace trajudge::critics {
namespace {

using testing::DriveSample;
using testing::quantile;
using testing::Scene;
using Velocity = std::function<Twist(double)>;

/// Samples at 20 Hz. Either signal may be absent.
std::vector<DriveSample> log_of(double seconds, const Velocity& command, const Velocity& twist) {
  std::vector<DriveSample> samples;
  for (int i = 0; i < 20 * seconds; ++i) {
    DriveSample& sample = samples.emplace_back(DriveSample{std::chrono::milliseconds(50 * i)});
    if (command) sample.command = command(i / 20.0);
    if (twist) sample.twist = twist(i / 20.0);
  }
  return samples;
}

/// +1 and −1 in turn, for half a second each.
double square(double time) { return std::fmod(time + 1.001, 1) < 0.5 ? 1 : -1; }

Twist shuttling(double time) { return {0.2 * square(time), 0, 0}; }

class GeneratedDrives : public ::testing::TestWithParam<int> {};

TEST_P(GeneratedDrives, AreJudgedAsLabelled) {
  const testing::Scorecard card = testing::score_detector(static_cast<Scene>(GetParam()), 0, 30);
  EXPECT_LE(card.misses + card.false_alarms + card.duplicates + card.wrong_kinds, 2)
      << card.failures;
  EXPECT_LE(quantile(card.edge_errors, 0.75), 0.5);
  EXPECT_LE(quantile(card.flip_errors, 0.75), 0.05);
  EXPECT_LE(quantile(card.period_errors, 0.75), 0.03);
  EXPECT_LE(quantile(card.amplitude_errors, 0.75), 0.15);
  EXPECT_LE(quantile(card.lag_errors, 0.75), 0.05);
}

INSTANTIATE_TEST_SUITE_P(Episodes, GeneratedDrives, ::testing::Range(0, testing::scene_count),
                         [](const auto& scene) {
                           return name_of(static_cast<Scene>(scene.param));
                         });

TEST(Episodes, GiveTheFiguresOfAShuttleAndOfTheLoop) {
  const auto late = [](double time) { return shuttling(time - 0.2); };
  const OscillationFindings findings = testing::detect(log_of(10, shuttling, late));
  ASSERT_EQ(findings.episodes.size(), 1U);
  const Episode& episode = findings.episodes.front();
  EXPECT_EQ(episode.kind, EpisodeKind::shuttle);
  EXPECT_EQ(to_seconds(episode.start), 0.5);
  EXPECT_EQ(to_seconds(episode.end), 9.5);
  EXPECT_EQ(episode.flips, 19U);
  EXPECT_NEAR(episode.period, 1, 1e-9);
  EXPECT_NEAR(episode.amplitude, 0.2, 1e-9);
  EXPECT_NEAR(episode.travel, 0.1, 1e-9);
  EXPECT_NEAR(episode.net_progress, 0, 1e-9);
  EXPECT_NEAR(*findings.timing.command_rate, 20, 1e-6);
  EXPECT_NEAR(*findings.timing.lag, 0.2, 1e-9);
}

TEST(Episodes, OnSeveralAxesAtOnceAreOne) {
  const auto both = [](double time) { return Twist{0.2 * square(time), 0, square(time + 0.1)}; };
  const std::vector<Episode> episodes = testing::detect(log_of(10, both, both)).episodes;
  ASSERT_EQ(episodes.size(), 1U);
  EXPECT_EQ(episodes.front().axis, Axis::x);
  EXPECT_EQ(episodes.front().other_axes, std::vector{Axis::theta});
}

TEST(Episodes, StayApartAcrossARestAndAcrossAClockJump) {
  const auto resting = [](double time) { return time > 5 && time < 9 ? Twist{} : shuttling(time); };
  std::vector<DriveSample> samples = log_of(15, resting, {});
  EXPECT_EQ(testing::detect(samples).episodes.size(), 2U);
  for (const DriveSample& sample : log_of(5, shuttling, {})) samples.push_back(sample);
  const OscillationFindings findings = testing::detect(samples);
  EXPECT_EQ(findings.episodes.size(), 3U);
  EXPECT_EQ(findings.clock_restarts, 1U);
}

TEST(Episodes, OfAnHourAreCountedWhole) {
  const std::vector<Episode> episodes = testing::detect(log_of(3600, shuttling, {})).episodes;
  ASSERT_EQ(episodes.size(), 1U);
  EXPECT_EQ(episodes.front().flips, 7199U);
}

TEST(Episodes, AreFoundWholeWhenEachSwingIsOfRandomLengthAndSize) {
  std::mt19937 dice(1);
  std::vector<DriveSample> samples = log_of(30, [](double) { return Twist{0.3, 0, 0}; }, {});
  Pose2 pose;
  double sign = 1;
  std::size_t flips = 0;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    if (i >= 200 && i < 400) {
      if (i == 200 || dice() % 2 == 0) {
        sign = -sign;
        ++flips;
      }
      samples[i].command->vx = sign * std::uniform_real_distribution(0.04, 0.1)(dice);
    }
    samples[i].pose = pose;
    pose.x += samples[i].command->vx / 20;
  }
  const std::vector<Episode> episodes = testing::detect(samples).episodes;
  ASSERT_EQ(episodes.size(), 1U);
  EXPECT_EQ(episodes.front().kind, EpisodeKind::dither);
  EXPECT_NEAR(static_cast<double>(episodes.front().flips), static_cast<double>(flips), 1);
}

TEST(Episodes, AreChatterIfTheRobotStands) {
  const auto findings = testing::detect(log_of(10, shuttling, [](double) { return Twist{}; }));
  ASSERT_EQ(findings.episodes.size(), 1U);
  EXPECT_EQ(findings.episodes.front().kind, EpisodeKind::chatter);
  EXPECT_FALSE(findings.timing.lag);
}

TEST(Episodes, DoNotIncludeTheRingingAfterAJolt) {
  const auto ringing_for = [](double seconds) {
    return testing::detect(log_of(10, {}, [=](double time) {
      const bool rings = time > 3 && time < 3 + seconds;
      return Twist{0.5, 0, rings ? 0.4 * std::sin(2 * std::numbers::pi * (time - 3) / 0.6) : 0};
    }));
  };
  EXPECT_TRUE(ringing_for(1.8).episodes.empty());
  EXPECT_EQ(ringing_for(4).episodes.size(), 1U);
}

TEST(Episodes, AreFoundInPosesWhenTheTwistIsLeftAtZero) {
  std::vector<DriveSample> samples = log_of(10, {}, [](double) { return Twist{}; });
  for (DriveSample& sample : samples)
    sample.pose = {0, 0, 0.3 * std::sin(4 * to_seconds(sample.stamp))};
  const std::vector<Episode> episodes = testing::detect(samples).episodes;
  ASSERT_EQ(episodes.size(), 1U);
  EXPECT_EQ(episodes.front().kind, EpisodeKind::wag);
  EXPECT_NEAR(episodes.front().amplitude, 1.2, 0.05);
}

TEST(Episodes, RefuseBadOptionsAndValues) {
  EXPECT_THAT([] { const EpisodeDetector detector({.min_flips = 1}); },
              testing::refuses("min_flips"));
  EpisodeDetector detector;
  EXPECT_THAT([&] { detector.add_command({}, {std::numeric_limits<double>::infinity(), 0, 0}); },
              testing::refuses("not finite"));
  EXPECT_EQ(detector.finish().commands, 0U);
}

}  // namespace
}  // namespace trajudge::critics
