#include "replay/rank_warnings.hpp"

#include <fmt/format.h>

#include <utility>

namespace trajudge::replay {
namespace {

constexpr std::size_t max_named_generators = 10;

bool first_time(bool& told) { return !std::exchange(told, true); }

}  // namespace

void RankWarnings::check(const RankedCycle& step) {
  if (!step.result.best_index) return;
  if (step.cycle.road && step.cycle.ego && first_time(checked_map_)) check_map(step);
  if (step.result.quality_skipped == rank::QualitySkipped::no_ego && first_time(told_no_ego_)) {
    warn(step,
         "quality is enabled but is skipped where there is no ego pose; a bag needs odometry at "
         "most 1 s old, and a line of JSON needs \"ego\"");
  }
  if (step.result.quality_skipped == rank::QualitySkipped::no_route && first_time(told_no_route_)) {
    warn(step,
         "quality is enabled but is skipped where there is no route; give --map, with --route if "
         "the log has none, or --set evaluation.lateral_deviation.enable=false");
  }
  if (step.result.quality_skipped == rank::QualitySkipped::no_objects &&
      first_time(told_no_objects_)) {
    warn(step,
         "quality is enabled but is skipped where the objects that a listed metric needs are "
         "unknown; a bag needs PredictedObjects, and a line of JSON needs \"objects\"");
  }
  for (std::size_t i = 0; i < step.result.candidates.size(); ++i) check_candidate(step, i);
}

void RankWarnings::check_map(const RankedCycle& step) {
  constexpr double reach = 20;  // m
  const Point2 ego = step.cycle.ego->position();
  bool near_a_lane = false;
  step.cycle.road->tree().for_each_near({ego, reach, reach},
                                        [&](std::size_t) { near_a_lane = true; });
  if (near_a_lane) return;
  warn(step,
       fmt::format("the vehicle, at ({:.0f}, {:.0f}), is over {} m from every lane; check that "
                   "the map is that of this drive, and its map_projector_info.yaml",
                   ego.x, ego.y, reach));
}

void RankWarnings::check_candidate(const RankedCycle& step, std::size_t index) {
  const CandidateInfo& info = step.cycle.candidates.info(index);
  const rank::ScoredTrajectory& scored = step.result.candidates[index];
  if (scored.invalid) return;
  if (scored.times_derived && first_time(told_derived_times_)) {
    warn(step, fmt::format("every time of candidate '{}' is 0; the times of such a candidate are "
                           "derived from its distances and speeds",
                           info.id));
  }
  if (scored.unknown_generator && unknown_generators_.size() <= max_named_generators &&
      unknown_generators_.insert(info.generator).second) {
    warn(step, unknown_generators_.size() > max_named_generators
                   ? "further unknown generators are not named"
                   : fmt::format("generator '{}' matches no known prefix, so its source penalty is "
                                 "1; give it a level with source.prefixes",
                                 info.generator));
  }
}

void RankWarnings::warn(const RankedCycle& step, const std::string& message) {
  warnings_.add(fmt::format("first in cycle {}: {}", step.index, message));
}

}  // namespace trajudge::replay
