// One DWB cycle on one thread, against Nav2 Jazzy's recorded time. An argument picks rows by name.

#include <fmt/format.h>

#include <cstdlib>
#include <random>

#include "support/allocations.hpp"
#include "support/timing.hpp"
#include "trajudge/base/error.hpp"
#include "trajudge/critics/planner.hpp"
#include "trajudge/io/map.hpp"
#include "trajudge/io/nav2_parameters.hpp"
#include "trajudge/io/plan_queries.hpp"

namespace trajudge::bench {
namespace {

constexpr double floor_ratio = 30;

struct Scene {
  ParameterTree parameters;
  critics::Costmap costmap;
  io::QueryRecord query;
};

/// What Nav2 did with a recorded cycle.
struct Recorded {
  const char* name;
  double time_us;
  std::size_t legal;
  std::size_t best;
};

Scene read_scene(const std::filesystem::path& folder) {
  Warnings warnings;
  Scene scene{io::read_nav2_parameters({folder / "params.yaml"}, {}, warnings).tree,
              std::get<critics::Costmap>(io::read_map(folder / "costmap.yaml", warnings).map)};
  io::read_plan_queries(folder / "query.json", warnings,
                        [&](const io::QueryRecord& query, double) { scene.query = query; });
  return scene;
}

/// A straight plan through scattered posts, which leave the robot's own place free.
Scene scattered_scene(const ParameterTree& changes, int cells, int posts) {
  Scene scene{critics::stock_parameters(), {{{}, 0.05, cells, cells}, 0}};
  scene.parameters.merge(changes);
  const double middle = cells * 0.025;
  scene.query = {.pose = {middle, middle, 0.3}, .velocity = {0.2, 0, 0.1}, .goal = {99, middle, 0}};
  for (int i = 0; i < 28; ++i) scene.query.plan.push_back({middle + 0.05 * i, middle, 0});
  std::mt19937 random(1);
  std::uniform_int_distribution<int> place(0, cells - 1);
  for (int i = 0; i < posts; ++i) {
    const Cell cell{place(random), place(random)};
    if (norm(scene.costmap.centre_of(cell) - scene.query.pose.position()) < 0.55) continue;
    scene.costmap[cell] = critics::lethal_cost;
  }
  Warnings warnings;
  critics::inflate(scene.costmap,
                   critics::DwbPlanner(scene.parameters, warnings).costmap_options());
  return scene;
}

void measure(std::string_view name, const Scene& scene, const Recorded* recorded, double scale) {
  Warnings warnings;
  critics::DwbPlanner planner(scene.parameters, warnings);
  // Call 0 is the scene itself; the others shift the robot by up to 1 cm and 0.02 rad.
  const auto cycle = [&](std::size_t number) -> const critics::PlanResult& {
    const auto shift = [&](double rate) {
      return 0.01 * std::sin(rate * static_cast<double>(number));
    };
    const io::QueryRecord& query = scene.query;
    const Pose2 pose{query.pose.x + shift(1), query.pose.y + shift(1.7),
                     query.pose.yaw + 2 * shift(2.3)};
    planner.reset();
    return planner.plan(scene.costmap, {pose, query.velocity, query.plan, query.goal});
  };
  const critics::PlanResult& first = cycle(0);
  const std::size_t candidates = first.candidates.size();
  const std::size_t rejected = candidates - first.legal;
  if (recorded && (first.legal != recorded->legal || first.best != recorded->best)) {
    throw Error(fmt::format("{}: the answer is not Nav2's\n", name));
  }
  const Timing timing = time_calls(cycle, 0.5, 10);
  const std::size_t allocations = testing::count_allocations([&] {
    for (std::size_t number = 0; number < 20; ++number) cycle(number);
  });
  fmt::print("{:<26}{:>11}{:>9}{:>12.1f}{:>11.1f}{:>13}", name, candidates, rejected,
             timing.median_us, timing.worst_us, allocations);
  if (recorded) {
    const double ratio = scale * recorded->time_us / timing.median_us;
    fmt::print("{:>8.1f}×{:>6}× {}", ratio, floor_ratio, verdict(ratio, floor_ratio));
  }
  fmt::print("\n");
}

void run_all(std::string_view only) {
  const double scale = recorded_time_scale();
  fmt::print("A DWB cycle against a recorded figure for Nav2, scaled by {:.2f} to this machine\n",
             scale);
  fmt::print("{:<26}{:>11}{:>9}{:>12}{:>11}{:>13}{:>9}{:>7}\n", "", "candidates", "rejected",
             "median µs", "worst µs", "allocations", "Nav2", "floor");
  const auto wanted = [&](std::string_view name) {
    return name.find(only) != std::string_view::npos;
  };
  for (const Recorded& recorded :
       {Recorded{"usual", 1'500, 418, 411}, {"heavy", 105'000, 5321, 9245}}) {
    const std::filesystem::path folder =
        fmt::format("{}/cases/critics/cycles/bench_{}", TRAJUDGE_SHARED_DIR, recorded.name);
    if (!wanted(recorded.name)) continue;
    if (std::filesystem::exists(folder)) {
      measure(recorded.name, read_scene(folder), &recorded, scale);
    } else {
      fmt::print("{:<26}skipped: the recorded cycle is not there\n", recorded.name);
    }
  }

  const ParameterTree outline{
      {"critics", std::vector<std::string>{"ObstacleFootprint", "GoalAlign", "PathAlign",
                                           "PathDist", "GoalDist"}}};
  ParameterTree holonomic = outline;
  holonomic.merge(
      {{"footprint", std::string("[[0.35,0.25],[0.35,-0.25],[-0.35,-0.25],[-0.35,0.25]]")},
       {"min_vel_x", -0.5},
       {"max_vel_x", 0.5},
       {"min_vel_y", -0.5},
       {"max_vel_y", 0.5},
       {"acc_lim_y", 2.5},
       {"decel_lim_y", -2.5},
       {"max_speed_xy", -1.0},
       {"vy_samples", 20.0}});
  const auto generated = [&](std::string_view name, const ParameterTree& changes, int cells,
                             int posts) {
    if (wanted(name)) measure(name, scattered_scene(changes, cells, posts), nullptr, scale);
  };
  generated("open floor", {}, 60, 0);
  generated("clutter", {}, 60, 150);
  generated("4000 × 4000 costmap", {}, 4000, 100'000);
  generated("round outline, clutter", outline, 60, 150);
  generated("holonomic, clutter", holonomic, 200, 200);
}

}  // namespace
}  // namespace trajudge::bench

int main(int argc, char** argv) {
  try {
    trajudge::bench::run_all(argc > 1 ? argv[1] : "");
  } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
  }
}
