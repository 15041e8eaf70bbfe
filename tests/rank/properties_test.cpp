// Seeded properties of the ranker on random drives.
#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

#include "rank/plain_metrics.hpp"
#include "rank/scenes.hpp"
#include "support/allocations.hpp"
#include "support/instruction_sets.hpp"

namespace trajudge::rank::testing {
namespace {

using trajudge::testing::count_allocations;
using trajudge::testing::for_each_instruction_set;

constexpr unsigned seeds = 12;

enum class Within : std::uint8_t { nothing, rounding };

/// Compares the candidates that `a` has. With the same weights, equal terms give equal scores.
void expect_same_scores(const std::vector<RankerResult>& a, const std::vector<RankerResult>& b,
                        Within within) {
  for (std::size_t cycle = 0; cycle < a.size(); ++cycle) {
    ASSERT_EQ(a[cycle].best_index, b[cycle].best_index);
    for (std::size_t i = 0; i < a[cycle].candidates.size(); ++i) {
      double allowed = 0;
      for (std::size_t m = 0; m < plain_tolerances.size(); ++m) {
        const double tolerance = within == Within::rounding ? plain_tolerances[m] : 0;
        ASSERT_NEAR(a[cycle].metrics(i)[m], b[cycle].metrics(i)[m], tolerance)
            << a[cycle].metric_names[m] << " of candidate " << i << " in cycle " << cycle;
        allowed += a[cycle].shares.quality * a[cycle].metric_weights[m] * tolerance;
      }
      ASSERT_NEAR(a[cycle].candidates[i].score, b[cycle].candidates[i].score, allowed);
    }
  }
}

void expect_plain_metrics(const Drive& drive, std::size_t samples, double resolution) {
  const std::vector<RankerResult> results =
      rank_all(drive, 1,
               {{"evaluation.sampling_number", static_cast<double>(samples)},
                {"evaluation.sampling_resolution", resolution}});
  std::vector<PlainPlan> history;
  for (std::size_t cycle = 0; cycle < results.size(); ++cycle) {
    const auto& [candidates, ego] = drive.scenes[cycle];
    const Stamp now = std::ranges::max(candidates.view().info, {}, &CandidateInfo::stamp).stamp;
    std::erase_if(history, [&](const PlainPlan& plan) {
      return plan.t.back() + 1e-9 < to_seconds(now - plan.stamp);
    });
    for (std::size_t i = 0; i < candidates.size(); ++i) {
      const auto expected =
          plain_metrics({candidates.info(i).stamp, candidates.points(i)}, ego,
                        drive.centerline.pieces[0], history, now, samples, resolution);
      for (std::size_t m = 0; m < expected.size(); ++m) {
        ASSERT_NEAR(results[cycle].metrics(i)[m], expected[m], plain_tolerances[m])
            << results[cycle].metric_names[m] << " of candidate " << i << " in cycle " << cycle;
      }
    }
    const std::size_t best = *results[cycle].best_index;
    history.emplace(history.begin(), candidates.info(best).stamp, candidates.points(best));
  }
}

TEST(RankerProperty, MetricsEqualTheirPlainFormulas) {
  for (unsigned seed = 0; seed < seeds; ++seed) {
    SCOPED_TRACE(seed);
    expect_plain_metrics(random_drive(seed), seed % 2 == 0 ? 16 : 1 + 2 * seed,
                         seed % 3 == 0 ? 0.5 : 0.37);
  }
}

TEST(RankerProperty, MovingAndTurningTheSceneChangesNoScore) {
  for (unsigned seed = 0; seed < seeds; ++seed) {
    SCOPED_TRACE(seed);
    const double turn = 0.3 + seed;
    const auto move = [&](double& x, double& y) {
      const double turned_x = std::cos(turn) * x - std::sin(turn) * y;
      y = std::sin(turn) * x + std::cos(turn) * y + 4.1e6;
      x = turned_x - 3.7e5;
    };
    Drive moved = random_drive(seed);
    for (Point2& vertex : moved.centerline.pieces[0]) move(vertex.x, vertex.y);
    for (auto& [candidates, ego] : moved.scenes) {
      move(ego.x, ego.y);
      ego.yaw += turn;
      for (std::size_t i = 0; i < candidates.size(); ++i) {
        const PointColumns<double> points = candidates.points(i);
        for (std::size_t j = 0; j < points.size(); ++j) {
          move(points.x[j], points.y[j]);
          points.yaw[j] = wrap_angle(points.yaw[j] + turn);
        }
      }
    }
    expect_same_scores(rank_all(random_drive(seed)), rank_all(moved), Within::rounding);
  }
}

TEST(RankerProperty, ReorderingCandidatesChangesNoScore) {
  for (unsigned seed = 0; seed < seeds; ++seed) {
    const Drive drive = random_drive(seed, 50);
    std::vector<std::size_t> order(50);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::shuffle(order, std::mt19937(seed));
    Drive shuffled{drive.centerline};
    for (const auto& [candidates, ego] : drive.scenes) {
      Scene& scene = shuffled.scenes.emplace_back(Scene{{}, ego});
      for (const std::size_t i : order)
        scene.candidates.add(candidates.info(i), candidates.points(i));
    }
    const auto before = rank_all(drive);
    const auto after = rank_all(shuffled);
    for (std::size_t cycle = 0; cycle < before.size(); ++cycle) {
      for (std::size_t i = 0; i < order.size(); ++i) {
        ASSERT_EQ(after[cycle].candidates[i].score, before[cycle].candidates[order[i]].score)
            << seed;
      }
    }
  }
}

TEST(RankerProperty, ThreadsChangeNoScore) {
  const Drive drive = random_drive(1, 700, 3);
  expect_same_scores(rank_all(drive, 1), rank_all(drive, 4), Within::nothing);
}

TEST(RankerProperty, TheInstructionSetChangesNoScore) {
  for (unsigned seed = 0; seed < seeds; ++seed) {
    SCOPED_TRACE(seed);
    const Drive drive = random_drive(seed);
    const auto expected = rank_all(drive);
    for_each_instruction_set(
        [&] { expect_same_scores(expected, rank_all(drive), Within::rounding); });
  }
}

TEST(RankerProperty, ABadCandidateChangesNoOtherScore) {
  constexpr std::array bad_values{std::numeric_limits<double>::quiet_NaN(),
                                  std::numeric_limits<double>::infinity(), -1e300, 1e30, 1e-320};
  for (unsigned seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE(seed);
    const Drive drive = random_drive(seed, 10, 3);
    Drive spoilt = drive;
    for (Scene& scene : spoilt.scenes) {
      CandidateInfo info = scene.candidates.info(0);
      info.risk = RiskLevel::fatal;
      const CandidateBatch original = scene.candidates;
      scene.candidates.add(info, original.points(0));
      const PointColumns<double> p = scene.candidates.points(10);
      std::array{p.t, p.x, p.y, p.yaw, p.v, p.v_lat}[seed % 6][seed % p.size()] =
          bad_values[seed % 5];
    }
    for_each_instruction_set([&] {
      const auto results = rank_all(spoilt);
      expect_same_scores(rank_all(drive), results, Within::nothing);
      for (const RankerResult& result : results) {
        EXPECT_GE(result.candidates[10].score, 0);
        EXPECT_LE(result.candidates[10].score, 1);
      }
    });
  }
}

TEST(RankerProperty, ACycleAllocatesNothingAfterOneOfFullSize) {
  for (const int threads : {1, 2}) {
    Drive drive = random_drive(3, 200, 15);
    drive.scenes[4].candidates.points(0).x[1] = NAN;
    drive.scenes[5].candidates.clear();
    std::ranges::fill(drive.scenes[6].candidates.points(1).t, 0);
    TrajectoryRankerWrapper ranker({{"evaluation.enable", true}}, threads);
    ranker.set_centerline(drive.centerline);
    CandidateBatch largest;
    for (int i = 0; i < 200; ++i) add_straight(largest, 0, 10, {}, 120);
    ranker.rank(largest, {EgoState{}});

    std::size_t winners = 0;
    EXPECT_EQ(count_allocations([&] {
                for (const auto& [candidates, ego] : drive.scenes) {
                  winners += ranker.rank(candidates, {ego}).best_index ? 1 : 0;
                }
              }),
              0);
    EXPECT_EQ(winners, 14);
  }
}

}  // namespace
}  // namespace trajudge::rank::testing
