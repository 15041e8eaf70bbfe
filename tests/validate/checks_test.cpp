#include <gmock/gmock.h>

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <numbers>
#include <random>

#include "support/allocations.hpp"
#include "support/errors.hpp"
#include "support/instruction_sets.hpp"
#include "validate/scenes.hpp"

namespace trajudge::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using validate::Finding;
using validate::NotRun;
using validate::Validator;
using enum RiskLevel;

MATCHER_P4(is, rule, risk, time, value, "") {
  *result_listener << arg.rule.name << ' ' << to_string(arg.risk) << ' ' << arg.time << ' '
                   << arg.value;
  return arg.rule.name == rule && arg.risk == risk && std::abs(arg.time - time) < 0.02 &&
         std::abs(arg.value - value) < 0.02;
}

std::vector<Finding> among(const Object& object, const Plan& plan, std::string_view check = "") {
  const Objects objects{.list = {object}};
  return findings_of(check, plan, {.objects = &objects});
}

std::vector<Finding> on(const std::vector<Polygon>& road, const Plan& plan) {
  return findings_of("off_road", plan, {.road = road_of(road)});
}

Shape car() { return Shape::box(4, 2); }

TEST(Collision, IsFatalOnlyWithinTwoSeconds) {
  EXPECT_THAT(among(moving(car(), {front + 21, 0, 0}), straight(10), "collision"),
              ElementsAre(is("contact", fatal, 1.9, 10)));
  EXPECT_THAT(
      among(moving(car(), {front + 32, 0, 0}), straight(10)),
      ElementsAre(is("contact", danger, 3, 10), is("time_to_collision", high_caution, 2.1, 0.9)));
  EXPECT_THAT(among(moving(car(), {20, 2, 0}), straight(10)), IsEmpty());
}

TEST(Collision, ExcusesStandingAndBeingStruckFromBehind) {
  EXPECT_THAT(among(moving(car(), {front + 12, 0, 0}, {-5, 0}), straight(0)),
              ElementsAre(is("struck_while_standing", low_caution, 2, 5)));
  EXPECT_THAT(among(moving(car(), {-rear - 12, 0.5, 0}, {15, 0}), straight(5)),
              ElementsAre(is("struck_from_behind", low_caution, 1, 10)));
}

TEST(Collision, BlamesReversingAndDrivingOnIntoWhatItTouches) {
  EXPECT_THAT(among(moving(car(), {-rear - 8, 0, 0}), straight(-2), "collision"),
              ElementsAre(is("contact", danger, 3, 2)));
  const Plan waits = [](double t) { return EgoState{std::max(0.0, t - 1), 0, 0, t > 1 ? 1.0 : 0}; };
  EXPECT_THAT(
      among(moving(car(), {front + 1.9, 0, 0}), waits, "collision"),
      ElementsAre(is("struck_while_standing", low_caution, 0, 0), is("contact", fatal, 1, 1)));
}

TEST(Collision, SeesIntoAConcavePolygon) {
  const Shape garage = Shape::polygon(
      {{0, 1.2}, {9, 1.2}, {9, -1.2}, {0, -1.2}, {0, -2}, {10, -2}, {10, 2}, {0, 2}});
  EXPECT_THAT(among(moving(garage, {0, 0, 0}), straight(0.5)), IsEmpty());
  EXPECT_THAT(among(moving(garage, {front, 0, 0}), straight(2), "collision"),
              ElementsAre(is("contact", danger, 4.5, 2)));
}

TEST(Collision, KeepsToTheObjectsClockAndPresence) {
  Objects objects{std::chrono::seconds(2), {moving(car(), {front + 32, 0, 0})}};
  EXPECT_THAT(findings_of("collision", straight(10), {.objects = &objects}),
              ElementsAre(is("contact", fatal, 3, 10)));
  objects.list[0].vanishes = 0.9;
  EXPECT_THAT(findings_of("collision", straight(10), {.objects = &objects}), IsEmpty());
}

TEST(Collision, FindsOneObjectAmongHundredsLateInALongPlan) {
  Objects objects;
  for (int i = 0; i < 300; ++i) objects.list.push_back(moving(car(), {1.0 * i, 2.1, 0}, {3, 0}));
  objects.list[70] = moving(car(), {-rear - 12, 0.5, 0}, {20, 0});
  objects.list[263] = moving(car(), {front + 182, 0, 0});
  for_each_instruction_set([&] {
    const auto found = findings_of("", straight(10), {.objects = &objects}, 200);
    ASSERT_THAT(found, ElementsAre(is("struck_from_behind", low_caution, 1, 10),
                                   is("contact", danger, 18, 10),
                                   is("time_to_collision", high_caution, 17.1, 0.9)));
    EXPECT_EQ(found[0].object, 70);
    EXPECT_EQ(found[1].object, 263);
  });
}

TEST(OffRoad, FindsTheOneToothThatIsTooLong) {
  Polygon saw{{200, -2}, {-10, -2}};
  for (int i = 0; i < 2000; ++i) saw.push_back({0.1 * i - 10, i % 2 == 0 ? 1.0 : 0.9485});
  saw[2 + 401].y = half_width - 0.1;
  for_each_instruction_set([&] {
    const auto found = on({saw}, straight(10));
    EXPECT_EQ(found.at(0).risk, low_caution);
    EXPECT_NEAR(found.at(0).time, (30.1 - front) / 10, 0.01);
  });
}

TEST(OffRoad, GradesByDepth) {
  const std::vector<Polygon> road{rectangle(-10, -2, 100, 2)};
  EXPECT_THAT(on(road, straight(10, 2 - half_width)), IsEmpty());
  EXPECT_THAT(on(road, straight(10, 2.2 - half_width)),
              ElementsAre(is("overhang", low_caution, 0, 0.2)));
  EXPECT_THAT(on(road, straight(10, 2.4 - half_width)),
              ElementsAre(is("overhang", danger, 0, 0.4)));
  EXPECT_THAT(on(road, straight(10, 50)), ElementsAre(is("overhang", danger, 0, 48 + half_width)));
  EXPECT_THAT(on({rectangle(-10, -2, front + 20.5, 2)}, straight(10)),
              ElementsAre(is("overhang", danger, 2.05, 0.5)));
}

TEST(OffRoad, ClosesSliversButNotGaps) {
  const auto lanes = [](double gap) {
    return std::vector{rectangle(-10, -3, 100, 0), rectangle(-10, gap, 100, 3)};
  };
  EXPECT_THAT(on(lanes(0.045), straight(10)), IsEmpty());
  EXPECT_EQ(on(lanes(0.06), straight(10)).at(0).risk, low_caution);
  EXPECT_EQ(on(lanes(0.7), straight(10, 0.35)).at(0).risk, danger);
}

TEST(OffRoad, FindsAnIslandBetweenFarPoints) {
  const auto road = road_of({rectangle(-10, -3, 20, 3), rectangle(21, -3, 100, 3),
                             rectangle(20, -3, 21, -0.4), rectangle(20, 0.4, 21, 3)});
  const auto found = findings_of("off_road", straight(10), {.road = road}, 2, 5);
  EXPECT_EQ(found.at(0).risk, danger);
  EXPECT_NEAR(found.at(0).time, (20 - front) / 10, 0.01);
}

/// Streets of 4 m on a grid of 100 m, in pieces of 5 m with slivers between them.
std::vector<Polygon> city(int blocks, Point2 axis) {
  std::vector<Polygon> lanes;
  for (int street = 0; street <= blocks; ++street) {
    for (int piece = -1; piece <= 20 * blocks; ++piece) {
      const double across = 100.0 * street;
      lanes.push_back(rectangle(5.0 * piece, across - 2, 5.0 * piece + 4.97, across + 2));
      lanes.push_back(rectangle(across - 2, 5.0 * piece, across + 2, 5.0 * piece + 4.97));
    }
  }
  for (Polygon& lane : lanes) {
    for (Point2& vertex : lane) vertex = rotated(vertex, axis);
  }
  return lanes;
}

TEST(OffRoad, KnowsAWholeCityAfterOneCycle) {
  constexpr int blocks = 12;
  for (const double yaw : {0.0, 0.4}) {
    const validate::Scene scene{.road = road_of(city(blocks, unit_vector(yaw)))};
    Validator validator({{"validator.checks", std::string("off_road")}});
    for (int place = 0; place < blocks * (blocks + 1); ++place) {
      const auto [street, block] = std::div(place, blocks);
      CandidateBatch batch;
      for (const double overhang : {-0.01, 0.28, 0.32, 20.0}) {
        add_plan(batch, [&, x = 100.0 * block, y = 100.0 * street](double t) {
          const Point2 at = rotated({x + 20 * t, y + 2 - half_width + overhang}, unit_vector(yaw));
          return EgoState{at.x, at.y, yaw, 20};
        });
      }
      const validate::ValidatorResult* result = nullptr;
      const auto allocations =
          count_allocations([&] { result = &validator.process(batch, scene); });
      ASSERT_TRUE(place == 0 || allocations == 0) << place;
      ASSERT_EQ(result->candidates[0].risk, safe) << place;
      ASSERT_THAT(result->findings(1), ElementsAre(is("overhang", low_caution, 0, 0.28))) << place;
      ASSERT_EQ(result->candidates[2].risk, danger) << place;
      ASSERT_EQ(result->candidates[3].risk, danger) << place;
    }
  }
}

TEST(OffRoad, TracesOnePolygonOfManyVertices) {
  constexpr int vertices = 20'000;
  Polygon disc;
  for (int i = 0; i < vertices; ++i)
    disc.push_back(900 * unit_vector(2 * std::numbers::pi * i / vertices));
  const validate::Scene scene{.road = road_of({disc})};
  for (int ray = 0; ray < 64; ++ray) {
    const double yaw = 2 * std::numbers::pi * ray / 64;
    const Plan plan = [=](double t) {
      return EgoState{200 * t * std::cos(yaw), 200 * t * std::sin(yaw), yaw, 200};
    };
    EXPECT_NEAR(findings_of("off_road", plan, scene).at(0).time, (900 - front) / 200, 1e-4) << ray;
  }
}

TEST(Kinematics, HoldsEachLimit) {
  for_each_instruction_set([] {
    const Plan brakes = [](double t) { return EgoState{40 * t - 3 * t * t, 0, 0, 40 - 6 * t}; };
    EXPECT_THAT(findings_of("", brakes), ElementsAre(is("acceleration", high_caution, 0, -6),
                                                     is("acceleration", low_caution, 0, -6)));
    EXPECT_THAT(findings_of("", arc(20, -50)),
                ElementsAre(is("lateral_acceleration", low_caution, 0, -8)));
    EXPECT_THAT(findings_of("", arc(4, 4)), ElementsAre(is("yaw_rate", low_caution, 0, 1)));
    EXPECT_THAT(findings_of("", arc(-1, 3)),
                ElementsAre(is("steering", high_caution, 0, std::atan(2.79 / 3))));
    const Plan jerks = [](double t) { return EgoState{5 * t, 0, 0, 5 - 2.25 * t + 2.25 * t * t}; };
    EXPECT_THAT(findings_of("", jerks, {}, 12), ElementsAre(is("jerk", low_caution, 0, 4.5)));
    const Plan snaps = [](double t) { return t < 2 ? straight(3)(t - 2) : arc(3, 8)(t - 2); };
    EXPECT_EQ(findings_of("", snaps).at(0).rule.name, "steering_rate");
  });
}

TEST(Kinematics, IgnoresNoiseAtClosePointsAndAtRest) {
  for_each_instruction_set([] {
    std::mt19937 random(1);
    std::uniform_real_distribution<double> noise(-1e-3, 1e-3);
    for (const double speed : {0.0, 0.05, -1.0, 8.0}) {
      const Plan noisy = [&](double t) {
        const EgoState state = arc(speed, 30)(t);
        return EgoState{state.x + 1e5 + noise(random), state.y + noise(random),
                        state.yaw + noise(random), speed + noise(random)};
      };
      EXPECT_THAT(findings_of("", noisy), IsEmpty()) << speed;
      EXPECT_THAT(findings_of("", noisy, {}, 400, 0.01), IsEmpty()) << speed;
      EXPECT_THAT(findings_of("", noisy, {}, 3, 1e-6), IsEmpty()) << speed;
    }
  });
}

TEST(Feasibility, ComparesWithTheEgoAndTheSpeedLimits) {
  EXPECT_THAT(findings_of("", straight(10), {.ego = EgoState{5.5, 0.9, 0, 8.1}}), IsEmpty());
  EXPECT_THAT(findings_of("", straight(10), {.ego = EgoState{5.5, 1.5, 0, 7}}),
              ElementsAre(is("ego_distance", high_caution, 0.55, 1.5),
                          is("ego_speed", high_caution, 0.55, 3)));
  EXPECT_THAT(findings_of("", straight(10), {.ego = EgoState{.v_known = false}, .speed_limit = 10}),
              IsEmpty());
  const auto road = std::make_shared<const Road>(
      std::vector<Road::Area>{{rectangle(-9, -2, 19.5, 2), 12}, {rectangle(19.5, -2, 99, 2), 8}});
  EXPECT_THAT(findings_of("", straight(10), {.road = road}),
              ElementsAre(is("speed_limit", high_caution, 2, 10)));
}

TEST(Validator, NamesWhatItCouldNotRun) {
  CandidateBatch batch;
  add_plan(batch, straight(5));
  Validator validator;
  const auto& result = validator.process(batch, {.ego = EgoState{.v = 5}});
  EXPECT_FALSE(result.collisions_checked);
  EXPECT_THAT(result.not_run, ElementsAre(NotRun{"collision", "", "objects"},
                                          NotRun{"time_to_collision", "", "objects"},
                                          NotRun{"off_road", "", "road"},
                                          NotRun{"feasibility", "speed_limit", "speed limit"}));
}

TEST(Validator, ReportsShadowFindingsWithoutCountingThem) {
  CandidateBatch batch;
  add_plan(batch, arc(20, 50));
  Validator validator({{"validator.shadow_checks", std::string("comfort")}});
  const auto& result = validator.process(batch, {});
  EXPECT_EQ(result.candidates[0].risk, safe);
  EXPECT_TRUE(result.all_findings.at(0).shadow);
  Validator lenient({{"validator.comfort.max_lateral_acceleration", 9.0}});
  EXPECT_THAT(lenient.process(batch, {}).all_findings, IsEmpty());
  EXPECT_THAT([] { Validator({{"validator.checks", std::string("colision")}}); },
              refuses("did you mean collision"));
}

TEST(Validator, SurvivesAbsurdCandidates) {
  const Objects objects{.list = {moving(car(), {front + 21, 0, 0}, {0, 0.01})}};
  const validate::Scene scene{EgoState{.v = 10}, &objects, road_of({rectangle(-10, -2, 100, 2)})};
  CandidateBatch batch;
  for (const double size : {std::numeric_limits<double>::quiet_NaN(), 1e300, -1e20, 1e7}) {
    add_plan(batch, [=](double t) { return EgoState{size * t, size, size * t, size}; });
    add_plan(batch, straight(10), 9, std::abs(size));
  }
  add_plan(batch, straight(10));
  for_each_instruction_set([&] {
    Validator validator;
    const auto& result = validator.process(batch, scene);
    EXPECT_FALSE(result.candidates.front().risk);
    for (std::size_t i = 2; i < 8; ++i) EXPECT_GE(result.candidates[i].risk, danger) << i;
    EXPECT_EQ(result.candidates.back().risk, fatal);
  });
}

TEST(Validator, AllocatesNothingAfterWarmUpAndIsTheSameOnThreads) {
  Objects objects{
      .list = {moving(car(), {30, 0, 0}), moving(Shape::circle(1), {20, -9, 0}, {0, 3})}};
  const validate::Scene scene{EgoState{.v = 10}, &objects, road_of({rectangle(-10, -4, 100, 4)})};
  CandidateBatch calm;
  CandidateBatch wild;
  for (int i = 0; i < 200; ++i) {
    add_plan(calm, straight(1));
    add_plan(wild, arc(0.1 * i, 3.0 + i % 17 * 20));
  }
  Validator validator;
  validator.process(calm, scene);
  EXPECT_EQ(count_allocations([&] { validator.process(wild, scene); }), 0);
  Validator threaded({}, 2);
  const auto same = [](const Finding& a, const Finding& b) {
    return a.rule == b.rule && a.time == b.time && a.value == b.value;
  };
  EXPECT_TRUE(std::ranges::equal(validator.process(wild, scene).all_findings,
                                 threaded.process(wild, scene).all_findings, same));
}

}  // namespace
}  // namespace trajudge::testing
