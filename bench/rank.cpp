// The ranker beside Autoware's recorded times. Exits with 1 if its answers are wrong.
#include <fmt/format.h>

#include <cmath>
#include <random>
#include <stdexcept>

#include "../tests/rank/plain_metrics.hpp"
#include "support/timing.hpp"
#include "trajudge/rank/wrapper.hpp"

namespace trajudge::bench {
namespace {

using rank::testing::PlainPlan;

constexpr double autoware_all_us = 265;
constexpr double autoware_without_deviation_us = 13.6;
constexpr double autoware_quality_off_us = 0.75;

struct Workload {
  std::string name;
  std::size_t candidates = 64;
  ParameterTree parameters{{"evaluation.enable", true}};
  double autoware_us = 0;  ///< A candidate; 0 where it was not recorded.
  double floor = 0;
  std::size_t points = 80;
  std::size_t route_points = 200;
  bool hairpin = false;
  int threads = 1;
};

/// Poses a metre apart: gentle bends, or two legs 12 m apart.
std::vector<EgoState> make_route(const Workload& load) {
  std::vector<EgoState> route{{81'000, 52'000, 0.7}};
  for (std::size_t i = 1; i < load.route_points; ++i) {
    const EgoState at = route.back();
    const double hairpin = i >= 50 && i < 69 ? std::numbers::pi / 19 : 0;
    const double turn = load.hairpin ? hairpin : 0.02 * std::sin(static_cast<double>(i) / 30);
    route.push_back({at.x + std::cos(at.yaw), at.y + std::sin(at.yaw), at.yaw + turn});
  }
  return route;
}

/// Eight seconds along the route, each to an offset and at an acceleration of its own.
CandidateBatch make_candidates(const Workload& load, const std::vector<EgoState>& route,
                               double start, std::mt19937& random) {
  CandidateBatch batch;
  for (std::size_t i = 0; i < load.candidates; ++i) {
    const double offset = std::uniform_real_distribution(-3.5, 3.5)(random);
    const double acceleration = std::uniform_real_distribution(-1.2, 1.0)(random);
    const CandidateInfo info{"",
                             fmt::format("DiffusionPlanner_batch_{}", i),
                             {},
                             i % 7 == 6 ? RiskLevel::low_caution : RiskLevel::safe};
    const PointColumns<double> points = batch.add(info, load.points);
    for (std::size_t j = 0; j < load.points; ++j) {
      const double t = 8.0 * static_cast<double>(j) / static_cast<double>(load.points);
      const double along = start + 10 * t + acceleration * t * t / 2;
      const auto vertex = static_cast<std::size_t>(along);
      const double part = along - std::floor(along);
      const double yaw = std::lerp(route[vertex].yaw, route[vertex + 1].yaw, part);
      const double aside = offset * (1 - std::cos(std::min(t, 4.0) * std::numbers::pi / 4)) / 2;
      points.t[j] = t;
      points.x[j] = std::lerp(route[vertex].x, route[vertex + 1].x, part) - aside * std::sin(yaw);
      points.y[j] = std::lerp(route[vertex].y, route[vertex + 1].y, part) + aside * std::cos(yaw);
      points.yaw[j] = wrap_angle(yaw);
      points.v[j] = 10 + acceleration * t;
    }
  }
  return batch;
}

/// A ranker and the cycles that it is fed in turn. All have one stamp, so history stays full.
class Run {
 public:
  explicit Run(const Workload& load) : ranker_(load.parameters, load.threads) {
    const std::vector<EgoState> route = make_route(load);
    for (const EgoState& pose : route) centerline_.push_back(pose.position());
    ranker_.set_centerline({{centerline_}});
    std::mt19937 random(1);
    for (std::size_t i = 0; i < std::clamp<std::size_t>(1024 / load.candidates, 2, 16); ++i) {
      const std::size_t start = 10 + i % 4;
      egos_.push_back(route[start]);
      batches_.push_back(make_candidates(load, route, static_cast<double>(start), random));
    }
  }

  const rank::RankerResult& cycle(std::size_t number) {
    return ranker_.rank(batches_[number % batches_.size()], {egos_[number % egos_.size()]});
  }

  /// Autoware's own quality term is a constant, so the plain formulas stand in as the reference.
  void check_answers() {
    std::vector<PlainPlan> history;
    for (std::size_t number = 0; number < 2; ++number) {
      const rank::RankerResult& result = cycle(number);
      const CandidateBatch& batch = batches_[number];
      for (std::size_t i = 0; i < 8 && result.metrics(i).size() == 6; ++i) {
        const auto plain =
            plain_metrics(PlainPlan({}, batch.points(i)), egos_[number], centerline_, history, {});
        for (std::size_t m = 0; m < plain.size(); ++m) {
          if (std::abs(result.metrics(i)[m] - plain[m]) <= rank::testing::plain_tolerances[m])
            continue;
          throw std::runtime_error(result.metric_names[m] + " differs from its plain formula");
        }
      }
      history.emplace_back(Stamp{}, batch.points(*result.best_index));
    }
  }

 private:
  rank::TrajectoryRankerWrapper ranker_;
  Polyline centerline_;
  std::vector<EgoState> egos_;
  std::vector<CandidateBatch> batches_;
};

/// Prints a row and returns the median time of a cycle.
double measure(const Workload& load, double scale) {
  Run run(load);
  run.check_answers();
  const Timing timing = time_calls([&](std::size_t number) { run.cycle(number); }, 0.3, 12);
  const double each = timing.median_us / static_cast<double>(load.candidates);
  fmt::print("{:<28}{:>11}{:>12.1f}{:>11.1f}{:>15.3f}", load.name, load.candidates,
             timing.median_us, timing.worst_us, each);
  if (load.floor > 0) {
    const double ratio = scale * load.autoware_us / each;
    fmt::print("{:>10.1f}×{:>6}× {}", ratio, load.floor, verdict(ratio, load.floor));
  }
  fmt::print("\n");
  return timing.median_us;
}

void run_all() {
  const double scale = recorded_time_scale();
  fmt::print("Ranking against a recorded figure for Autoware, scaled by {:.2f} to this machine\n",
             scale);
  fmt::print("{:<28}{:>11}{:>12}{:>11}{:>15}{:>11}{:>7}\n", "", "candidates", "median µs",
             "worst µs", "µs/candidate", "Autoware", "floor");
  const ParameterTree no_deviation{{"evaluation.enable", true},
                                   {"evaluation.lateral_deviation.enable", false}};
  for (const std::size_t count : {8, 64, 1024}) {
    measure({.name = "six metrics",
             .candidates = count,
             .autoware_us = autoware_all_us,
             .floor = count == 8 ? 250.0 : 300.0},
            scale);
  }
  for (const std::size_t count : {8, 64, 1024}) {
    measure({"without LateralDeviation", count, no_deviation, autoware_without_deviation_us, 20},
            scale);
  }
  for (const std::size_t count : {8, 64, 1024}) {
    measure({"quality off", count, {}, autoware_quality_off_us, 3}, scale);
  }
  measure({.name = "on a hairpin", .hairpin = true}, scale);
  measure({.name = "on a 20 km route", .route_points = 20'000}, scale);
  measure({.name = "800 points each", .points = 800}, scale);
  const double one = measure({.name = "one thread", .candidates = 8192}, scale);
  const double two = measure({.name = "two threads", .candidates = 8192, .threads = 2}, scale);
  fmt::print("Two threads are {:.2f}× as fast as one; the floor of 1.7× is {}\n", one / two,
             verdict(one / two, 1.7));
}

}  // namespace
}  // namespace trajudge::bench

int main() {
  try {
    trajudge::bench::run_all();
  } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
  }
}
