#include "rank/scenes.hpp"

#include <cmath>

#include "trajudge/geometry/angle.hpp"

namespace trajudge::rank::testing {
namespace {

class Dice {
 public:
  explicit Dice(unsigned seed) : engine_(seed) {}
  double operator()(double low, double high) {
    return std::uniform_real_distribution(low, high)(engine_);
  }
  bool one_in(int count) { return (*this)(0, count) < 1; }

 private:
  std::mt19937 engine_;
};

void add_random(CandidateBatch& batch, const EgoState& ego, double stamp, Dice& dice) {
  CandidateInfo info = safe_info(stamp - (dice.one_in(4) ? 0.05 : 0));
  if (dice.one_in(5)) info.risk = static_cast<RiskLevel>(dice(0, 5));
  if (dice.one_in(5)) info.generator = "MinimumRuleBasedPlanner_Go";
  const auto count = static_cast<std::size_t>(dice.one_in(4) ? dice(2, 14) : dice(40, 120));
  const PointColumns<double> points = batch.add(info, count);
  const bool uneven = dice.one_in(3);
  const double acceleration = dice(-2, 1);
  const double least_speed = dice.one_in(3) ? -2 : 0;
  const double curvature = dice(-0.02, 0.02);
  const double weave = dice(0, 0.03);
  EgoState state{ego.x + dice(-2, 2), ego.y + dice(-2, 2), ego.yaw + dice(-0.2, 0.2), ego.v};
  double t = 0;
  for (std::size_t j = 0; j < count; ++j) {
    points.t[j] = t;
    points.x[j] = state.x;
    points.y[j] = state.y;
    points.yaw[j] = wrap_angle(state.yaw);
    points.v[j] = state.v;
    points.v_lat[j] = uneven ? 0.2 * std::sin(t) : 0;
    double dt = uneven ? dice(0.02, 0.3) : 0.1;
    if (uneven && dice.one_in(30)) dt = 1e-6;
    t += dt;
    state.x += dt * state.v * std::cos(state.yaw);
    state.y += dt * state.v * std::sin(state.yaw);
    state.yaw += dt * state.v * (curvature + weave * std::sin(t));
    state.v = std::max(least_speed, state.v + dt * acceleration + (uneven ? dice(-0.01, 0.01) : 0));
  }
}

}  // namespace

CandidateInfo safe_info(double stamp) {
  return {"", "DiffusionPlanner_batch_0", stamp_from_seconds(stamp), RiskLevel::safe};
}

PointColumns<double> add_straight(CandidateBatch& batch, double y, double speed, CandidateInfo info,
                                  std::size_t points) {
  if (info.generator.empty()) info = safe_info();
  const PointColumns<double> added = batch.add(info, points);
  for (std::size_t j = 0; j < points; ++j) {
    added.t[j] = 0.1 * static_cast<double>(j);
    added.x[j] = speed * added.t[j];
    added.y[j] = y;
    added.yaw[j] = 0;
    added.v[j] = speed;
  }
  return added;
}

Drive random_drive(unsigned seed, std::size_t candidates, std::size_t cycles) {
  Dice dice(seed);
  Drive drive;
  std::vector<EgoState> route{{dice(-9e4, 9e4), dice(-9e4, 9e4), dice(-3, 3), dice(3, 14)}};
  const double spacing = dice(0.5, 3);
  const double bend = dice(-0.05, 0.05);
  Polyline& line = drive.centerline.pieces.emplace_back();
  for (int i = 0; i < 200; ++i) {
    const EgoState at = route.back();
    line.push_back(at.position());
    route.push_back({at.x + spacing * std::cos(at.yaw), at.y + spacing * std::sin(at.yaw),
                     at.yaw + spacing * bend * std::cos(i / 25.0), at.v});
  }
  for (std::size_t cycle = 0; cycle < cycles; ++cycle) {
    Scene& scene = drive.scenes.emplace_back();
    scene.ego = route[cycle];
    for (std::size_t i = 0; i < candidates; ++i) {
      add_random(scene.candidates, scene.ego, 1.7e9 + 0.2 * static_cast<double>(cycle), dice);
    }
  }
  return drive;
}

std::vector<RankerResult> rank_all(const Drive& drive, int threads,
                                   const ParameterTree& parameters) {
  TrajectoryRankerWrapper ranker({{"evaluation.enable", true}}, threads);
  ranker.update_parameters(parameters);
  ranker.set_centerline(drive.centerline);
  std::vector<RankerResult> results;
  results.reserve(drive.scenes.size());
  for (const Scene& scene : drive.scenes)
    results.push_back(ranker.rank(scene.candidates, {scene.ego}));
  return results;
}

}  // namespace trajudge::rank::testing
