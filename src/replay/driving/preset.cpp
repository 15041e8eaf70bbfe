#include <fmt/format.h>

#include <array>
#include <string_view>
#include <utility>

#include "trajudge/replay/sampler.hpp"

namespace trajudge::replay {

std::vector<Manoeuvre> default_manoeuvres() {
  using enum Manoeuvre::Side;
  constexpr int speeds = 16;
  constexpr std::array<std::pair<std::string_view, DrivingStyle>, 3> styles{
      {{"calm", {0.9, 1.3, 1.5, 0.6, 1.8}}, {"usual", {}}, {"brisk", {2.3, 3.9, 3.8, 1.3, 0.9}}}};
  constexpr DrivingStyle emergency{2.3, 4.95, 15, 10, 1.3};

  std::vector<Manoeuvre> all;
  const auto add_speeds = [&](const std::string& generator, Manoeuvre::Side lane, double nudge) {
    const std::string place = nudge == 0 ? "" : fmt::format("{:+}m", nudge);
    for (const auto& [name, style] : styles) {
      for (int step = speeds; step > 0; --step) {
        // Slow traffic needs finer steps.
        const double share = step * (step + speeds / 2.0) / (1.5 * speeds * speeds);
        all.push_back({fmt::format("{}{}_{:.0f}%_{}", generator, place, 100 * share, name),
                       generator, lane, share, nudge, style});
      }
    }
  };
  for (const double nudge : {0.0, 0.35, -0.35, 0.7, -0.7}) add_speeds("keep_lane", own, nudge);
  add_speeds("left_lane", left, 0);
  add_speeds("right_lane", right, 0);
  for (const auto& [name, style] : styles)
    all.push_back({fmt::format("stop_{}", name), "stop", own, 0, 0, style});
  all.push_back({"stop_emergency", "stop", own, 0, 0, emergency});
  return all;
}

ParameterTree driving_preset() {
  using Numbers = std::vector<double>;
  using Names = std::vector<std::string>;
  const Names generators{"keep_lane", "left_lane", "right_lane", "stop"};
  return {{"safety.penalty", Numbers{0, 0.1, 0.4, 0.8, 1}},
          {"source.levels", generators},
          {"source.prefixes", generators},
          {"source.penalty", Numbers{0, 0.001, 0.001, 0}},
          {"evaluation.enable", true},
          {"evaluation.sampling_number", 10.0},
          {"evaluation.travel_distance.weight", 1.0},
          {"evaluation.travel_distance.maximum", 150.0},
          {"evaluation.travel_distance.decay_weight", Numbers(10, 1.0)},
          {"evaluation.lateral_deviation.weight", 0.03},
          {"evaluation.lateral_deviation.maximum", 1.5},
          {"evaluation.lateral_acceleration.weight", 0.03},
          {"evaluation.longitudinal_jerk.weight", 0.05},
          {"evaluation.steering_consistency.weight", 0.01},
          {"evaluation.trajectory_consistency.weight", 0.01},
          {"evaluation.trajectory_consistency.maximum", 3.0}};
}

}  // namespace trajudge::replay
