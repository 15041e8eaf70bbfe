#include "trajudge/critics/planner.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "support/allocations.hpp"
#include "support/errors.hpp"

namespace trajudge::critics {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using testing::refuses;
using Names = std::vector<std::string>;

const ParameterTree limited{
    {"trajectory_generator_name", std::string("dwb_plugins::LimitedAccelGenerator")}};

/// A robot in the middle of an empty room, with a straight plan ahead.
class Planner : public ::testing::Test {
 protected:
  DwbPlanner& make(const ParameterTree& changes = {},
                   const CriticRegistry& registry = builtin_critics()) {
    ParameterTree tree = stock_parameters();
    tree.merge(changes);
    return planner.emplace(tree, warnings, registry);
  }

  const PlanResult& run() {
    query.plan = plan;
    return planner->plan(map, query);
  }

  const PlanResult& run(const ParameterTree& changes) {
    make(changes);
    return run();
  }

  void add_wall(int column) {
    for (int y = 0; y < map.height; ++y) map[{column, y}] = lethal_cost;
  }

  void set_goal_here() {
    plan = {{0, 0, 0}, {0.1, 0, 1}};
    query.goal = plan.back();
  }

  Warnings warnings;
  std::optional<DwbPlanner> planner;
  Costmap map{{{-1.52, -1.52}, 0.05, 60, 60}, 0};
  std::vector<Pose2> plan{{0, 0, 0}, {1.4, 0, 0}};
  PlanQuery query{.goal = {5, 0, 0}};
};

TEST_F(Planner, FollowsAStraightPlanAtFullSpeed) {
  const PlanResult& result = run({});
  EXPECT_EQ(result.candidates.size(), 419U);
  EXPECT_EQ(result.legal, 419U);
  EXPECT_NEAR(result.command.vx, 0.26, 0.02);
  EXPECT_NEAR(result.command.wz, 0, 0.1);
  EXPECT_TRUE(warnings.empty());
}

TEST_F(Planner, SaysWhichLimitBoundsTheWindow) {
  query.velocity = {0.2, 0, 0};
  const PlanResult& result = run(limited);
  EXPECT_DOUBLE_EQ(result.window[0].low, 0.2 - 2.5 * 0.05);
  EXPECT_EQ(result.window[0].low_limit, "decel_lim_x");
  EXPECT_EQ(result.window[0].high_limit, "max_vel_x");
  EXPECT_EQ(result.window[2].high_limit, "acc_lim_theta");
}

TEST_F(Planner, ASampleNearZeroIsZeroAndAppearsOnce) {
  const PlanResult& result = run({{"vx_samples", 2.0}, {"vtheta_samples", 21.0}});
  EXPECT_EQ(result.candidates.size(), 2U * 21 - 1);
  EXPECT_EQ(result.candidates[30].twist, (Twist{0.26, 0, 0}));
}

TEST_F(Planner, ShortCircuitingChangesNothing) {
  const std::vector<float> full = run({{"short_circuit_trajectory_evaluation", false}}).raw_scores;
  EXPECT_EQ(run({{"short_circuit_trajectory_evaluation", true}}).raw_scores, full);
  EXPECT_TRUE(warnings.empty());
}

TEST_F(Planner, NearlyEqualTotalsTieAndTheFirstWins) {
  const PlanResult& result = run({{"critics", Names{"Twirling"}}, {"Twirling.scale", 9e-6}});
  EXPECT_EQ(result.ties.size(), 419U);
  EXPECT_EQ(result.best, 0U);
  EXPECT_EQ(result.candidates[*result.runner_up].total, 0);
}

TEST_F(Planner, AnObstacleCriticKeepsItsVetoAtScaleZero) {
  add_wall(35);
  for (const std::string name : {"BaseObstacle", "ObstacleFootprint"}) {
    const PlanResult& result =
        run({{"critics", Names{name, "GoalDist"}}, {name + ".scale", 0.0}, {"robot_radius", 0.1}});
    EXPECT_LT(result.command.vx, 0.15);
    EXPECT_THAT(warnings.messages(), Contains(HasSubstr(name + ".scale is 0")));
  }
}

TEST_F(Planner, SaysWhenNav2WouldStepOverAWall) {
  add_wall(34);
  const PlanResult& result = run({{"linear_granularity", 0.5}, {"max_vel_theta", 0.0}});
  ASSERT_TRUE(result.vetoed_choice);
  const Rejection& veto = *result.candidates[*result.vetoed_choice].rejection;
  EXPECT_EQ(veto.reason, "swept");
  EXPECT_EQ(veto.cell, (Cell{34, 30}));
  EXPECT_LT(planner->trajectory(*result.best).back().x, 0.18);
}

TEST_F(Planner, BrakesAsHardAsItCanWhenNothingIsLegal) {
  set_goal_here();
  query.velocity = {0.2, 0, -0.5};
  const PlanResult& result = run(limited);
  EXPECT_EQ(result.failure, Failure::all_rejected);
  EXPECT_DOUBLE_EQ(result.command.vx, 0.075);
  EXPECT_DOUBLE_EQ(result.command.wz, -0.34);
  EXPECT_THAT(failure_cause(result), HasSubstr("RotateToGoal rejects all"));
}

TEST_F(Planner, NamesTheRealCauseOfAFailure) {
  map[{30, 30}] = inscribed_cost;
  EXPECT_THAT(failure_cause(run({})), HasSubstr("inscribed cell"));
  map[{30, 30}] = 0;
  EXPECT_EQ(run({{"min_vel_x", 0.1}, {"max_speed_xy", 0.05}}).failure, Failure::no_candidates);
  plan = {{9, 9, 0}, {10, 9, 0}};
  EXPECT_THAT(failure_cause(run({})), HasSubstr("the plan misses the costmap"));
}

TEST_F(Planner, LooksAheadToThePoseOfThatTime) {
  set_goal_here();
  query.velocity.wz = 1;
  for (const auto& [time, yaw] : {std::pair{0.6, 0.6}, {1.7, 1.7}, {5.0, 1.7}}) {
    const PlanResult& result =
        run({{"RotateToGoal.lookahead_time", time}, {"vtheta_samples", 2.0}});
    ASSERT_EQ(result.candidates[1].twist, (Twist{0, 0, 1}));
    EXPECT_NEAR(result.raw_score(1, 0), std::abs(1 - yaw), 1e-6);
  }
}

TEST_F(Planner, HonoursThePathLengthTolerance) {
  plan = {{0, 0, 0}, {0.7, 0, 0}, {0.1, 0, 0}};
  query.goal = plan.back();
  EXPECT_EQ(run({}).legal, 419U);
  EXPECT_EQ(run({{"path_length_tolerance", 1.5}}).legal, 20U);
}

TEST_F(Planner, FarAndNonFiniteInputIsNeverOnTheMap) {
  plan = {{-1e14, 0, 0}, {1e14, 0, 0}};
  EXPECT_TRUE(run({}).best);
  query.pose.x = 0.05 * 4294967296.0;
  EXPECT_EQ(run().failure, Failure::robot_off_map);
  EXPECT_EQ(run({{"critics", Names{"ObstacleFootprint", "PathAlign"}}}).legal, 0U);
  query.pose.x = NAN;
  EXPECT_THAT([&] { run(); }, refuses("finite"));
}

TEST_F(Planner, BansAFlipUntilItIsReset) {
  make({{"min_vel_x", -0.26}, {"critics", Names{"Oscillation", "GoalDist"}}});
  const auto head_for = [&](double x) {
    plan = {{x, 0, 0}};
    return run().command.vx;
  };
  EXPECT_GT(head_for(1), 0);
  EXPECT_LT(head_for(-1), 0);
  EXPECT_LE(head_for(1), 0);
  EXPECT_EQ(run().bans[0]->sign, 1);
  (*planner).reset();
  EXPECT_GT(head_for(1), 0);
}

TEST_F(Planner, RefusesValuesThatCannotWork) {
  const auto expect_refusal = [&](const std::string& key, const ParameterValue& value,
                                  const char* problem) {
    EXPECT_THAT([&] { make({{key, value}}); }, refuses(problem)) << key;
  };
  expect_refusal("GoalDist.scale", -1.0, "must not be negative");
  expect_refusal("decel_lim_theta", 3.2, "write -3.2");
  expect_refusal("acc_lim_x", -1.0, "must not be negative");
  expect_refusal("min_vel_x", 1.0, "is below min_vel_x");
  expect_refusal("sim_time", 0.0, "must be above 0");
  expect_refusal("vx_samples", 2e9, "take fewer samples");
  expect_refusal("angular_granularity", 1e-9, "10,000 steps");
  expect_refusal("critics", Names{}, "must list");
  expect_refusal("critics", Names{"PathDst"}, "did you mean PathDist?");
  expect_refusal("trajectory_generator_name", std::string("mine"), "LimitedAccelGenerator");
}

TEST_F(Planner, WarnsOfWhatTheRobotWillDoToo) {
  const auto expect_warning = [&](const ParameterTree& changes, const char* text) {
    warnings = {};
    make(changes);
    EXPECT_THAT(warnings.messages(), Contains(HasSubstr(text)));
  };
  expect_warning({{"max_speed_xy", 0.0}}, "can only turn on the spot");
  expect_warning({{"min_vel_x", -0.1}, {"critics", Names{"PreferForward"}}}, "for reversing");
  expect_warning({{"max_vel_y", 0.3}}, "never sees the robot's sideways speed");
  expect_warning({{"max_vel_theta", 4.0}}, "set RotateToGoal.lookahead_time below 0.79");
  expect_warning({{"PathAlign.scal", 1.0}}, "did you mean PathAlign.scale?");
  expect_warning({{"Twirling.scale", 1.0}}, "Twirling is not in `critics`");
  expect_warning({{"footprint", std::string("[[1, 2], [3]]")}}, "robot_radius 0.22 is used");
}

class Faulty final : public TrajectoryCritic {
 public:
  void score(const TrajectoryBatch& batch, BatchScores& scores) override {
    for (const std::size_t i : scores.open()) scores.raw[i] = batch.wz > 0 ? NAN : -batch.vx[i];
  }
};

TEST_F(Planner, TakesAUsersCriticUnderAnyLabel) {
  CriticRegistry registry = builtin_critics();
  registry.add<Faulty>("Faulty");
  make({{"critics", Names{"Mine"}}, {"Mine.class", std::string("my::FaultyCritic")}}, registry);
  const PlanResult& result = run();
  EXPECT_NEAR(result.command.vx, 0.26, 1e-9);
  EXPECT_EQ(result.candidates.back().rejection->reason, "not_a_number");
}

TEST_F(Planner, AllocatesNothingAfterItsFirstCycle) {
  ParameterTree changes = limited;
  changes.set("critics", builtin_critics().names());
  add_wall(50);
  query.pose = {-1.4, -1.4, 0};
  run(changes);
  EXPECT_EQ(testing::count_allocations([&] {
              for (int i = 0; i < 100; ++i) {
                query.pose = {0.03 * i - 1.4, std::sin(i), 0.1 * i};
                query.velocity = {0.003 * i, 0, std::cos(i)};
                run();
              }
            }),
            0U);
}

TEST(Footprint, IsPaddedAsInNav2) {
  EXPECT_NEAR(Footprint::circle(0.22, 0.01).inscribed_radius(), 0.2254985, 1e-7);
  EXPECT_THAT(Footprint::parse("[ [1, 0], [-1,+2] ,[-1, -2.0] ]", 0.5)->vertices(),
              ElementsAre(Point2{1.5, 0}, Point2{-1.5, 2.5}, Point2{-1.5, -2.5}));
  for (const char* text :
       {"[[1,0],[0,1]]", "[[1,0],[0,1],[2,nan]]", "[[1,0],[0,1],[2,2]", "[1,2,3]"}) {
    EXPECT_FALSE(Footprint::parse(text)) << text;
  }
}

TEST(WorldCostmap, AThinWallSurvivesAnotherResolution) {
  OccupancyGrid map({{}, 0.03, 50, 50}, 0);
  for (int y = 0; y < 50; ++y) map[{21, y}] = 100;
  map[{20, 0}] = -1;
  const Costmap costs =
      WorldCostmap(map, {.resolution = 0.05, .inflation_radius = 0}).known_costs();
  EXPECT_EQ(costs.width, 30);
  EXPECT_THAT(std::span(costs.row(0) + 11, 4), ElementsAre(0, lethal_cost, lethal_cost, 0));
}

TEST(WorldCostmap, TheWindowReachesBeyondTheMap) {
  OccupancyGrid map({{}, 0.1, 10, 10}, 0);
  map[{0, 1}] = 100;
  Costmap window;
  WorldCostmap(map, {.width = 2, .height = 1, .track_unknown_space = true, .inflation_radius = 0})
      .cut_window({0.02, 0.02}, window);
  EXPECT_EQ(window.cells.size(), 200U);
  EXPECT_EQ(window[*window.cell_at({0.05, 0.15})], lethal_cost);
  EXPECT_EQ(window[*window.cell_at({-0.05, 0.15})], unknown_cost);
}

TEST(PlanWindow, StartsAtTheRobotOrBehindIt) {
  std::vector<Pose2> plan;
  plan.reserve(40);
  for (int i = 0; i < 40; ++i) plan.push_back({0.3 * i - 0.9, 0, 0});
  const GridFrame map{{-5, -5}, 0.1, 100, 100};
  const auto ends = [&](const PlanWindowOptions& options) {
    const auto window = plan_window(plan, {}, map, options);
    return std::pair(window.data() - plan.data(), std::ssize(window));
  };
  EXPECT_THAT(ends({}), ::testing::Pair(3, 7));
  EXPECT_THAT(ends({.cut_by_dwb = true}), ::testing::Pair(0, 10));
}

}  // namespace
}  // namespace trajudge::critics
