#include "trajudge/geometry/polyline_index.hpp"

#include <cmath>
#include <random>

#include "rank/plain_metrics.hpp"
#include "support/errors.hpp"
#include "support/instruction_sets.hpp"

namespace trajudge {
namespace {

using rank::testing::plain_nearest;
using testing::for_each_instruction_set;

struct Answer {
  float distance;
  float arc_length;
};

Answer ask(const std::vector<Polyline>& pieces, Point2 origin, float x, float y) {
  PolylineIndex index;
  index.assign(pieces);
  index.set_origin(origin);
  Answer answer{};
  index.lateral_distances({&x, 1}, {&y, 1}, {&answer.distance, 1});
  index.arc_lengths({&x, 1}, {&y, 1}, {&answer.arc_length, 1});
  return answer;
}

/// `curvature(i)` is the turn per metre at vertex i.
template <class Curvature>
Polyline road(int vertices, double spacing, const Curvature& curvature) {
  Polyline line{{3.5e5, 4.2e6}};
  double yaw = 0.4;
  for (int i = 1; i < vertices; ++i) {
    line.push_back(line.back() + spacing * Point2{std::cos(yaw), std::sin(yaw)});
    yaw += spacing * curvature(i);
  }
  return line;
}

void expect_brute_force_answers(const Polyline& line, float spread) {
  std::mt19937 random(7);
  std::uniform_real_distribution<float> offset(-spread, spread);
  PolylineIndex index;
  index.assign({&line, 1});
  for (const std::size_t vertex : {std::size_t{0}, line.size() / 2, line.size() - 1}) {
    const std::size_t count = line.size() > 2000 ? 21 : 300;
    std::vector<float> x(count);
    std::vector<float> y(count);
    std::vector<double> expected;
    for (std::size_t i = 0; i < count; ++i) {
      x[i] = offset(random);
      y[i] = offset(random);
      expected.push_back(plain_nearest(line, line[vertex] + Point2{x[i], y[i]}).lateral);
    }
    index.set_origin(line[vertex]);
    for_each_instruction_set([&] {
      std::vector<float> distance(count);
      index.lateral_distances(x, y, distance);
      for (std::size_t i = 0; i < count; ++i) {
        ASSERT_NEAR(distance[i], expected[i], 3e-4 + 2e-6 * spread) << "query " << i;
      }
    });
  }
}

TEST(PolylineIndex, IsExactOnShortLines) {
  for (int vertices = 2; vertices < 20; ++vertices) {
    expect_brute_force_answers(road(vertices, 3, [](int) { return 0.05; }), 40);
  }
}

TEST(PolylineIndex, IsExactOnHairpins) {
  const auto hairpins = [](int i) {
    const double turn = (i % 100 < 50 ? 1 : -1) * std::numbers::pi / 6;
    return i % 50 < 44 ? 0 : turn;
  };
  expect_brute_force_answers(road(600, 1, hairpins), 30);
}

TEST(PolylineIndex, IsExactInsideADenseSpiral) {
  expect_brute_force_answers(road(5000, 0.2, [](int i) { return 0.05 + 1e-5 * i; }), 25);
}

TEST(PolylineIndex, IsExactOnAScribble) {
  std::mt19937 random(1);
  expect_brute_force_answers(
      road(1000, 2, [&](int) { return std::uniform_real_distribution(-1.5, 1.5)(random); }), 60);
}

TEST(PolylineIndex, IsExactOnTwentyKilometres) {
  const Polyline line = road(20'000, 1, [](int i) { return 0.01 * std::sin(i / 300.0); });
  expect_brute_force_answers(line, 100);
  expect_brute_force_answers(line, 3000);
  expect_brute_force_answers(road(3, 10'000, [](int) { return 1e-5; }), 20);
}

TEST(PolylineIndex, ExtendsTheEndsOfEachPiece) {
  const std::vector<Polyline> lane_change{{{0, 0}, {10, 0}, {10, 0}}, {{10, 3.5}, {20, 3.5}}};
  EXPECT_NEAR(ask(lane_change, {}, -5, 1).distance, 1, 1e-6);
  EXPECT_NEAR(ask(lane_change, {}, 10, 1.75).distance, 1.75, 1e-6);
  EXPECT_NEAR(ask(lane_change, {}, 11, 0).distance, 0, 1e-6);
  EXPECT_NEAR(ask(lane_change, {}, 25, 3.5).distance, 0, 1e-6);
  EXPECT_NEAR(ask(lane_change, {}, 25, 3.5).arc_length, 20, 1e-6);
  EXPECT_NEAR(ask({{{1, 1}, {1, 1}}}, {1, 1}, 3, 4).distance, 5, 1e-6);
}

TEST(PolylineIndex, TakesTheEarlierLegOfARetracedLine) {
  for (int turn = 0; turn < 30; ++turn) {
    const Point2 ahead{std::cos(turn), std::sin(turn)};
    Polyline line;
    for (int i = 0; i <= 60; ++i) line.push_back((i <= 30 ? i : 30 - 0.9 * (i - 30)) * ahead);
    const Point2 query = 12.3 * ahead + 0.1 * turn * Point2{-ahead.y, ahead.x};
    EXPECT_NEAR(
        ask({line}, {}, static_cast<float>(query.x), static_cast<float>(query.y)).arc_length, 12.3,
        1e-4);
  }
}

TEST(PolylineIndex, RefusesAVertexThatIsNoPosition) {
  EXPECT_THAT([] { ask({{{0, 0}, {NAN, 0}}}, {}, 0, 0); }, testing::refuses("finite"));
}

}  // namespace
}  // namespace trajudge
