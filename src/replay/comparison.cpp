#include "trajudge/replay/comparison.hpp"

#include <algorithm>
#include <cmath>

#include "trajudge/geometry/angle.hpp"

namespace trajudge::replay {
namespace {

Ride ride_of(const CandidatePoints& plan) {
  Ride sums;
  double last_acceleration = 0;
  for (std::size_t i = 0; i + 1 < plan.size(); ++i) {
    const double acceleration = (plan.v[i + 1] - plan.v[i]) / (plan.t[i + 1] - plan.t[i]);
    const double turn = wrap_angle(plan.yaw[i + 1] - plan.yaw[i]);
    sums.speed += norm({plan.x[i + 1] - plan.x[i], plan.y[i + 1] - plan.y[i]});
    sums.lateral_acceleration += std::abs((plan.v[i] + plan.v[i + 1]) / 2 * turn);
    if (i > 0) sums.jerk += std::abs(acceleration - last_acceleration);
    last_acceleration = acceleration;
  }
  const double duration = plan.t.back() - plan.t.front();
  return {sums.speed / duration, sums.lateral_acceleration / duration, sums.jerk / duration};
}

Choice choice_of(const Cycle& cycle, std::size_t index, const rank::RankerResult& grades,
                 std::vector<double>& storage) {
  const CandidatePoints points = cycle.candidates.points(index);
  storage.resize(screening_storage_per_point * points.size());
  return {index, cycle.candidates.info(index).id, grades.candidates[index].risk,
          ride_of(screen_points(points, storage).points)};
}

std::string reason_for(const rank::RankerResult& result, std::size_t loser) {
  const rank::Margin lead = result.compare(*result.best_index, loser);
  return lead.metric ? result.metric_names[*lead.metric] : std::string(to_string(lead.term));
}

/// `count` includes this choice.
void add_choice(Comparison::Side& side, const Choice& choice, const Choice& last,
                std::size_t count) {
  if (count > 1 && choice.id != last.id) ++side.switches;
  if (choice.risk >= RiskLevel::danger) ++side.unsafe;
  for (const auto mean : {&Ride::speed, &Ride::lateral_acceleration, &Ride::jerk}) {
    side.ride.*mean += (choice.ride.*mean - side.ride.*mean) / static_cast<double>(count);
  }
}

void add_change(Comparison& comparison, const ComparedCycle& step) {
  const bool riskier = step.after.risk > step.before.risk;
  ++comparison.changed;
  if (riskier) ++comparison.riskier;
  if (step.after.risk < step.before.risk) ++comparison.safer;
  if ((riskier ? comparison.riskier : comparison.changed) <= Comparison::max_listed) {
    comparison.changes.push_back(step);
  }
}

bool lacked_input(const rank::RankerResult& result) {
  return result.quality_skipped && result.quality_skipped != rank::QualitySkipped::disabled;
}

}  // namespace

Comparison compare_selectors(CycleSource& source, Selector& before, Selector& after,
                             FunctionRef<void(const ComparedCycle&)> on_cycle) {
  Comparison comparison;
  ComparedCycle last;
  Stamp last_stamp = Stamp::max();
  std::vector<double> storage;
  for (Cycle cycle; source.next(cycle); ++comparison.cycles) {
    if (cycle.stamp > last_stamp) comparison.seconds += to_seconds(cycle.stamp - last_stamp);
    last_stamp = cycle.stamp;
    const auto start = std::chrono::steady_clock::now();
    const rank::RankerResult& first = before.process(cycle).ranking;
    const rank::RankerResult& second = after.process(cycle).ranking;
    comparison.compute_time += std::chrono::steady_clock::now() - start;
    // No parameter changes which candidates are valid, so both have a winner or neither.
    if (!first.best_index) continue;
    if (lacked_input(first) || lacked_input(second)) ++comparison.quality_skipped;

    ComparedCycle step{comparison.cycles, cycle.stamp,
                       choice_of(cycle, *first.best_index, first, storage),
                       choice_of(cycle, *second.best_index, first, storage)};
    ++comparison.decided;
    add_choice(comparison.before, step.before, last.before, comparison.decided);
    add_choice(comparison.after, step.after, last.after, comparison.decided);
    if (step.changed()) {
      step.reason = reason_for(second, step.before.index);
      add_change(comparison, step);
    }
    on_cycle(step);
    last = std::move(step);
  }
  return comparison;
}

}  // namespace trajudge::replay
