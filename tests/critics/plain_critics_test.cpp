#include "plain_critics.hpp"

#include <gtest/gtest.h>

#include <map>
#include <random>

#include "support/instruction_sets.hpp"
#include "trajudge/critics/global_path.hpp"
#include "trajudge/critics/planner.hpp"

namespace trajudge::critics {
namespace {

using Names = std::vector<std::string>;

class Scenes {
 public:
  double between(double low, double high) {
    return std::uniform_real_distribution(low, high)(random_);
  }

  template <class T>
  T one_of(std::initializer_list<T> values) {
    return values.begin()[random_() % values.size()];
  }

  /// Graded costs, with scattered lethal cells and a few short walls of lethal or unknown ones.
  Costmap costmap(int lethal_cells) {
    Costmap map({{between(-9, 9), between(-9, 9)}, one_of({0.04, 0.05, 0.1}), 64, 50}, 0);
    for (std::uint8_t& cost : map.cells) cost = random_() % 253;
    for (int i = 0; i < lethal_cells; ++i) map.cells[random_() % map.cells.size()] = lethal_cost;
    for (const std::uint8_t cost : {lethal_cost, unknown_cost, inscribed_cost}) {
      std::fill_n(&map.cells[random_() % (map.cells.size() - 40)], one_of({0, 0, 3, 21, 37}), cost);
    }
    return map;
  }

  Pose2 pose(const GridFrame& map, double spread) {
    const Point2 at = map.origin + map.resolution * Point2{32 * (1 + between(-spread, spread)),
                                                           25 * (1 + between(-spread, spread))};
    return {at.x, at.y, between(-4, 4)};
  }

  Twist velocity() { return {between(-0.9, 0.9), between(-0.5, 0.5), between(-1.5, 1.5)}; }

  DwbPlanner planner(const ParameterTree& critics) {
    ParameterTree tree{{"min_vel_x", -0.4},   {"max_vel_x", 0.7},     {"min_vel_y", -0.3},
                       {"max_vel_y", 0.3},    {"max_vel_theta", 1.2}, {"max_speed_xy", -1.0},
                       {"acc_lim_x", 1.0},    {"acc_lim_y", 2.0},     {"acc_lim_theta", 3.0},
                       {"decel_lim_x", -1.5}, {"decel_lim_y", -2.0},  {"decel_lim_theta", -3.0},
                       {"vx_samples", 4.0},   {"vy_samples", 2.0},    {"vtheta_samples", 2.0}};
    tree.set("linear_granularity", one_of({0.04, 0.09, 0.5, 2.0}));
    tree.set("angular_granularity", one_of({0.1, 0.3, 1.0}));
    tree.set("limit_vel_cmd_in_traj", one_of({false, true}));
    tree.set(
        "footprint",
        std::string(one_of({"", "[[0.3, 0.2], [0.3, -0.2], [-0.3, -0.2], [-0.3, 0.2]]",
                            "[[0.5, 0], [0.1, 0.1], [0.1, -0.1]]",
                            "[[0.3, 0.2], [0, 0.05], [0.3, -0.2], [-0.2, -0.2], [-0.2, 0.2]]"})));
    tree.merge(critics);
    Warnings warnings;
    return {tree, warnings};
  }

 private:
  std::mt19937 random_{7};
};

void expect_verdict(const PlanResult& result, std::size_t i, const plain::Verdict& verdict,
                    bool sums) {
  const std::optional<Rejection>& rejection = result.candidates[i].rejection;
  ASSERT_EQ(rejection ? rejection->reason : "", verdict.reason) << "candidate " << i;
  if (rejection) {
    EXPECT_EQ(rejection->pose, verdict.pose);
  } else {
    EXPECT_EQ(result.raw_score(i, 0), sums ? verdict.sum : verdict.last);
  }
}

/// Returns how often each reason came up.
std::map<std::string, int> compare_obstacle_critic(const std::string& name, int count) {
  Scenes scenes;
  std::map<std::string, int> seen;
  for (int scene = 0; scene < count; ++scene) {
    SCOPED_TRACE(scene);
    const bool sums = scene % 4 == 0;
    DwbPlanner planner = scenes.planner({{"critics", Names{name}}, {name + ".sum_scores", sums}});
    const Costmap map = scenes.costmap(scenes.one_of({0, 6, 15, 30}));
    const std::vector<Point2> lethal = plain::lethal_centres(map);
    const PlanResult& result = planner.plan(map, {scenes.pose(map, 0.8), scenes.velocity()});
    const auto trajectories = planner.trajectories();
    for (std::size_t i = 0; i < trajectories.size(); ++i) {
      const plain::Verdict verdict =
          name == "BaseObstacle"
              ? plain::base_obstacle(map, lethal, trajectories[i])
              : plain::obstacle_footprint(map, lethal, planner.costmap_options().footprint,
                                          trajectories[i]);
      expect_verdict(result, i, verdict, sums);
      ++seen[verdict.reason];
    }
  }
  return seen;
}

TEST(PlainCritics, BaseObstacleAndItsSweep) {
  auto seen = compare_obstacle_critic("BaseObstacle", 150);
  for (const char* reason : {"", "obstacle", "off_map", "swept"})
    EXPECT_GT(seen[reason], 50) << reason;
}

TEST(PlainCritics, ObstacleFootprintAndItsTwoVetoes) {
  auto seen = compare_obstacle_critic("ObstacleFootprint", 300);
  for (const char* reason :
       {"", "obstacle", "unknown", "footprint_off_map", "inside_footprint", "swept"}) {
    EXPECT_GT(seen[reason], 50) << reason;
  }
}

TEST(PlainCritics, OnEveryInstructionSet) {
  testing::for_each_instruction_set([] { compare_obstacle_critic("ObstacleFootprint", 15); });
  testing::for_each_instruction_set([] { compare_obstacle_critic("BaseObstacle", 15); });
}

TEST(PlainCritics, OutlinesWhoseVerticesLieOnTheBordersOfCells) {
  Scenes scenes;
  for (int scene = 0; scene < 40; ++scene) {
    SCOPED_TRACE(scene);
    DwbPlanner planner = scenes.planner(
        {{"critics", Names{"ObstacleFootprint"}},
         {"footprint", std::string("[[0.9, 0.2], [0.9, -0.2], [-0.4, -0.2], [-0.4, 0.2]]")},
         {"footprint_padding", 0.0}});
    Costmap map = scenes.costmap(3);
    map.origin = scenes.one_of<Point2>({{}, {-1.2, 0.4}, {5e5, 4e6}});
    const Point2 start = map.origin + map.resolution * Point2{25, 25};
    const PlanResult& result = planner.plan(map, {{start.x, start.y, 0}});
    const auto trajectories = planner.trajectories();
    const std::vector<Point2> lethal = plain::lethal_centres(map);
    const Footprint& footprint = planner.costmap_options().footprint;
    for (std::size_t i = 0; i < trajectories.size(); ++i)
      expect_verdict(result, i, plain::obstacle_footprint(map, lethal, footprint, trajectories[i]),
                     false);
  }
}

TEST(PlainCritics, DistancesToSparsePlansThatLeaveTheMap) {
  Scenes scenes;
  std::size_t compared = 0;
  for (int scene = 0; scene < 80; ++scene) {
    SCOPED_TRACE(scene);
    DwbPlanner planner = scenes.planner({{"critics", Names{"PathDist", "GoalDist"}}});
    const Costmap map = scenes.costmap(5);
    const std::vector<Pose2> plan{scenes.pose(map, 30), scenes.pose(map, 1.5), scenes.pose(map, 1),
                                  scenes.pose(map, 2), scenes.pose(map, 1)};
    const std::vector<Cell> sources = plain::plan_cells(map, plan);
    const PlanResult& result = planner.plan(map, {scenes.pose(map, 0.9), scenes.velocity(), plan});
    const auto trajectories = planner.trajectories();
    for (std::size_t i = 0; i < trajectories.size(); ++i) {
      const bool on_map = std::ranges::all_of(trajectories[i], [&](const Pose2& pose) {
        return map.cell_at(pose.position()).has_value();
      });
      ASSERT_EQ(result.candidates[i].rejection.has_value(), !on_map);
      if (!on_map) continue;
      const Cell end = *map.cell_at(trajectories[i].back().position());
      ASSERT_EQ(result.raw_score(i, 0), plain::manhattan_distance(end, sources));
      ASSERT_EQ(result.raw_score(i, 1), plain::manhattan_distance(end, std::span(sources).last(1)));
      ++compared;
    }
  }
  EXPECT_GT(compared, 1000U);
}

std::uint8_t plain_inflated(const Costmap& map, const std::vector<Point2>& lethal, Cell cell,
                            const CostmapOptions& options) {
  double cells = 1e9;
  for (const Point2 centre : lethal)
    cells = std::min(cells, norm(centre - map.centre_of(cell)) / map.resolution);
  if (cells > std::ceil(options.inflation_radius / map.resolution) + 1e-9) return map[cell];
  const double beyond =
      std::round(cells * 100) / 100 * map.resolution - options.footprint.inscribed_radius();
  const auto cost = static_cast<std::uint8_t>(
      beyond <= 0 ? 253 : 252 * std::exp(-options.cost_scaling_factor * beyond));
  if (map[cell] == unknown_cost && cost == inscribed_cost) return cost;
  return std::max(map[cell], cost);
}

TEST(PlainCostmap, Inflation) {
  Scenes scenes;
  for (int scene = 0; scene < 12; ++scene) {
    Costmap map = scenes.costmap(scenes.one_of({1, 8, 60}));
    for (std::uint8_t& cost : map.cells) cost = cost < lethal_cost ? cost / 100 : cost;
    const CostmapOptions options{.footprint = Footprint::circle(0.22),
                                 .inflation_radius = scenes.one_of({0.0, 0.3, 0.55, 9.0}),
                                 .cost_scaling_factor = 2};
    const std::vector<Point2> lethal = plain::lethal_centres(map);
    Costmap inflated = map;
    inflate(inflated, options);
    for (std::size_t i = 0; i < map.cells.size(); ++i) {
      ASSERT_EQ(inflated.cells[i], plain_inflated(map, lethal, map.box().cell_of(i), options)) << i;
    }
  }
}

TEST(PlainCostmap, InflationOfATallMapAtAnyRadius) {
  std::mt19937 random(3);
  for (const int radius : {1, 11, 126, 127}) {
    Costmap map({{}, 0.0625, 37, 1300}, 0);
    for (int i = 0; i < (radius < 100 ? 60 : 8); ++i)
      map.cells[random() % map.cells.size()] = i % 4 == 0 ? unknown_cost : lethal_cost;
    const CostmapOptions options{.footprint = Footprint::circle(0.22),
                                 .inflation_radius = 0.0625 * radius,
                                 .cost_scaling_factor = 0.3};
    const std::vector<Point2> lethal = plain::lethal_centres(map);
    Costmap inflated = map;
    inflate(inflated, options);
    for (std::size_t i = 0; i < map.cells.size(); ++i) {
      ASSERT_EQ(inflated.cells[i], plain_inflated(map, lethal, map.box().cell_of(i), options)) << i;
    }
  }
}

double step_cost(const Costmap& map, Cell from, Cell to) {
  return std::hypot(to.x - from.x, to.y - from.y) * (50 + 0.8 * map[to]);
}

/// Relaxes every step until nothing changes.
double plain_least_cost(const Costmap& map, Cell start, Cell goal) {
  Grid<double> costs(map, INFINITY);
  costs[start] = 0;
  for (bool changed = true; std::exchange(changed, false);) {
    for (std::size_t i = 0; i < map.cells.size(); ++i) {
      const Cell to = map.box().cell_of(i);
      const CellBox around = CellBox{to, 1, 1}.grown(1).clipped(map.box());
      for (std::size_t j = 0; j < around.size() && map[to] < inscribed_cost; ++j) {
        const Cell from = around.cell_of(j);
        const double cost = costs[from] + step_cost(map, from, to);
        if (cost >= costs[to]) continue;
        costs[to] = cost;
        changed = true;
      }
    }
  }
  return costs[goal];
}

TEST(PlainCostmap, ThePathIsTheCheapest) {
  Scenes scenes;
  for (int scene = 0; scene < 4; ++scene) {
    Costmap map = scenes.costmap(20);
    const Cell start{2, 3};
    const Cell goal{55, 10 + 9 * scene};
    map[start] = map[goal] = 0;
    const std::vector<Cell> path = find_path(map, start, goal);
    ASSERT_FALSE(path.empty());
    EXPECT_EQ(path.front(), start);
    double cost = 0;
    for (std::size_t i = 1; i < path.size(); ++i) cost += step_cost(map, path[i - 1], path[i]);
    EXPECT_NEAR(cost / plain_least_cost(map, start, goal), 1, 0.002);
  }
}

}  // namespace
}  // namespace trajudge::critics
