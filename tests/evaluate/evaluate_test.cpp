#include <gmock/gmock.h>

#include <algorithm>
#include <numbers>
#include <random>

#include "support/errors.hpp"
#include "support/instruction_sets.hpp"
#include "trajudge/evaluate/nees.hpp"

namespace trajudge::evaluate {
namespace {

using std::numbers::pi;
using testing::refuses;

/// A random walk, one pose a second, that now and then stands still.
PoseSeries walk(std::size_t size, unsigned seed, double turn = 0.2) {
  std::mt19937 random(seed);
  std::normal_distribution<double> normal;
  const auto vector = [&] { return Vector3{normal(random), normal(random), normal(random)}; };
  PoseSeries poses{.name = "walk"};
  Pose pose;
  for (std::size_t i = 0; i < size; ++i) {
    if (random() % 4 != 0) pose = pose * Pose{vector(), so3_exp(turn * vector())};
    poses.push_back({pose.translation, scaled(pose.rotation, random() % 2 == 0 ? 1.0 : -1.0)});
    poses.times.push_back(static_cast<double>(i));
  }
  return poses;
}

MatchedPoses matched(PoseSeries reference, PoseSeries estimate, const MatchOptions& options = {}) {
  Warnings warnings;
  return match(std::move(reference), std::move(estimate), options, warnings);
}

TEST(PoseError, IsAccurateAtNoTurnAndHalfATurn) {
  for (const double angle : {0.0, 1e-12, 1e-8, 1.0, pi - 1e-8, pi}) {
    const Pose turned{{}, so3_exp(Vector3{0, 0, angle})};
    PoseSeries reference;
    PoseSeries estimate;
    reference.push_back({});
    estimate.push_back(turned);
    EXPECT_NEAR(orientation_error({}, turned), angle, 1e-15 * angle);
    EXPECT_NEAR(rotation_rmse(matched(reference, estimate)), angle, 1e-15 * angle);
  }
}

TEST(PoseError, SeriesAgreeWithSinglePosesOnEveryInstructionSet) {
  const MatchedPoses poses = matched(walk(301, 1), walk(301, 2));
  testing::for_each_instruction_set([&] {
    const PoseErrors weighted = ape(poses, {Relation::weighted, 0.25});
    const PoseErrors logarithm = ape(poses, {Relation::se3_log});
    for (std::size_t i = 0; i < poses.size(); ++i) {
      const Pose q = poses.reference.pose(i);
      const Pose p = poses.estimate.pose(i);
      EXPECT_NEAR(weighted.error.values[i], weighted_error(q, p, 0.25), 1e-12);
      EXPECT_EQ(weighted.axes[1][i], p.translation.y - q.translation.y);
      const auto twist = se3_error(q, p).to_array();
      for (std::size_t a = 0; a < 6; ++a) EXPECT_NEAR(logarithm.axes[a][i], twist[a], 1e-12);
    }
  });
}

TEST(Alignment, UndoesASimilarityFarFromTheOrigin) {
  const PoseSeries estimate = walk(50, 3);
  PoseSeries reference = estimate;
  transform_left(reference, {{{5e5, 5e6, 30}, so3_exp(Vector3{1, -2, 0.5})}, 3.5});
  const MatchedPoses poses =
      matched(reference, estimate, {.alignment = {AlignMethod::rigid, true}});
  EXPECT_NEAR(poses.alignment->scale, 3.5, 1e-9);
  EXPECT_LT(translation_rmse(poses), 1e-8);
  EXPECT_LT(se3_rmse(poses), 1e-8);
}

TEST(Pairs, ByAngleAreThoseOfAFullSearch) {
  for (const double delta : {0.05, 1.0, 3.1}) {
    const PoseSeries poses = walk(400, 4);
    std::vector<IndexPair> expected;
    for (std::size_t i = 0; i < poses.size(); ++i) {
      for (std::size_t j = i + 1; j < poses.size(); ++j) {
        const double angle = geodesic_angle(poses.orientation(i), poses.orientation(j));
        if (std::abs(angle - delta) <= 0.3 * delta) expected.push_back(IndexPair::of(i, j));
      }
    }
    testing::for_each_instruction_set(
        [&] { EXPECT_EQ(select_pairs(poses, {delta, DeltaUnit::radians, true, 0.3}), expected); });
  }
}

TEST(Pairs, ByDistanceAreThoseOfAFullSearch) {
  const PoseSeries poses = walk(300, 5);
  const std::vector<double> travelled = poses.path_lengths();
  for (const double delta : {0.5, 7.0}) {
    std::vector<IndexPair> expected;
    for (std::size_t i = 0; i + 1 < poses.size(); ++i) {
      const auto miss = [&](std::size_t j) {
        return std::abs(travelled[j] - travelled[i] - delta);
      };
      std::size_t best = i + 1;
      for (std::size_t j = best; j < poses.size(); ++j) best = miss(j) < miss(best) ? j : best;
      if (miss(best) <= delta) expected.push_back(IndexPair::of(i, best));
    }
    EXPECT_EQ(select_pairs(poses, {delta, DeltaUnit::metres, true, 1}), expected);
  }
}

TEST(Statistics, TheMedianIsThatOfSorting) {
  std::mt19937 random(6);
  for (const std::size_t size : {1, 2, 20'000, 20'001}) {
    for (const unsigned distinct : {2U, 1'000'000U}) {
      std::vector<double> values(size);
      for (double& value : values) value = static_cast<double>(random() % distinct);
      const double median = statistics_of(values).median;
      std::ranges::sort(values);
      EXPECT_EQ(median, (values[(size - 1) / 2] + values[size / 2]) / 2);
    }
  }
}

TEST(Nees, SolvesAFullCovariance) {
  const Matrix3 covariance{{4, 1, 0.5}, {1, 3, -1}, {0.5, -1, 2}};
  const Vector3 u{1, -2, 3};
  EXPECT_NEAR(*normalized_error_squared(covariance * u, covariance), dot(u, covariance * u), 1e-12);
  EXPECT_FALSE(normalized_error_squared(u, {{1, 2, 0}, {2, 1, 0}, {0, 0, 1}}));
}

TEST(Matching, RefusesSeriesThatAreNotSound) {
  PoseSeries disordered = walk(5, 7);
  disordered.times[1] = 9;
  EXPECT_THAT([&] { matched(walk(5, 7), disordered); }, refuses("not in order"));
  EXPECT_THAT([&] { matched(walk(5, 7), {}); }, refuses("at least one pose"));
}

}  // namespace
}  // namespace trajudge::evaluate
