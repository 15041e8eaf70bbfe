#include "trajudge/critics/plan_result.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "trajudge/critics/costmap.hpp"

namespace trajudge::critics {
namespace {

std::string stand_cause(std::uint8_t cost) {
  if (cost == unknown_cost)
    return "the robot stands in unknown space, where no trajectory may start";
  if (cost == lethal_cost)
    return "the robot stands in a lethal cell, where no trajectory may start";
  return "the robot stands in an inscribed cell, nearer an obstacle than its own radius, so even "
         "the trajectories that leave it are rejected at their first pose";
}

/// What the user can do about the commonest reason.
std::string advice(const PlanResult& result, const RejectionCount& most) {
  if (most.reason == "not_rotating" || most.reason == "not_slowing") {
    return "; the robot is at its goal but cannot slow enough within the sample window, so check "
           "min_vel_x, or lower trans_stopped_velocity";
  }
  if (most.reason == "oscillation") {
    const auto* ban =
        std::ranges::find_if(result.bans, [](const auto& on) { return on.has_value(); });
    if (ban != result.bans.end()) return "; " + to_string(**ban);
  }
  const bool at_start = std::ranges::all_of(result.candidates, [&](const ScoredTwist& candidate) {
    return candidate.rejection->reason != most.reason || candidate.rejection->pose == 0U;
  });
  if (at_start) return "; it does so where the robot stands, before any motion";
  if (most.reason.ends_with("off_map")) return "; enlarge the costmap or shorten sim_time";
  return "";
}

std::string rejection_cause(const PlanResult& result) {
  std::vector<RejectionCount> counts;
  count_rejections(result, counts);
  const RejectionCount& most = counts.front();
  const std::size_t all = result.candidates.size();
  const std::string_view meaning = meaning_of(most.reason);
  return fmt::format("{} rejects {} {} candidates{}{}", result.critics[most.critic].name,
                     most.count == all ? "all" : fmt::format("{} of the", most.count), all,
                     meaning.empty() ? fmt::format(" as {}", most.reason)
                                     : fmt::format(", since each {}", meaning),
                     advice(result, most));
}

}  // namespace

void count_rejections(const PlanResult& result, std::vector<RejectionCount>& counts) {
  if (result.legal == result.candidates.size()) return;
  for (const ScoredTwist& candidate : result.candidates) {
    if (!candidate.rejection) continue;
    const Rejection& rejection = *candidate.rejection;
    auto found = std::ranges::find_if(counts, [&](const RejectionCount& count) {
      return count.critic == rejection.critic && count.reason == rejection.reason;
    });
    if (found == counts.end()) found = counts.insert(found, {rejection.critic, rejection.reason});
    ++found->count;
  }
  std::ranges::sort(counts, [](const RejectionCount& a, const RejectionCount& b) {
    return std::tie(b.count, a.critic, a.reason) < std::tie(a.count, b.critic, b.reason);
  });
}

std::string_view meaning_of(std::string_view reason) {
  using Meaning = std::pair<std::string_view, std::string_view>;
  static constexpr std::array meanings{
      Meaning{"obstacle", "meets an obstacle"},
      Meaning{"unknown", "meets unknown space"},
      Meaning{"off_map", "leaves the costmap"},
      Meaning{"footprint_off_map", "takes the footprint off the costmap"},
      Meaning{"inside_footprint", "has an obstacle inside the footprint"},
      Meaning{"swept", "crosses an obstacle between two poses"},
      Meaning{"unreachable", "has no plan to be measured against"},
      Meaning{"not_slowing", "does not slow down at the goal"},
      Meaning{"not_rotating", "still drives at the goal"},
      Meaning{"oscillation", "goes in a banned direction"},
      Meaning{"not_a_number", "has a score that is not a number"}};
  const auto* found = std::ranges::find(meanings, reason, &Meaning::first);
  return found == meanings.end() ? "" : found->second;
}

std::string failure_cause(const PlanResult& result) {
  switch (result.failure) {
    case Failure::none:
      return "";
    case Failure::no_candidates:
      return "no twist of the sample window moves within min_speed_xy, max_speed_xy and "
             "min_speed_theta; check these and the limits of velocity and acceleration";
    case Failure::robot_off_map:
      return "the robot is off the costmap; check that the pose is in the map's frame";
    case Failure::robot_on_obstacle:
      return stand_cause(*result.robot_cost);
    case Failure::plan_off_map:
      return "the plan misses the costmap, or lies in unknown space; check that it is in the map's "
             "frame and passes the robot";
    case Failure::all_rejected:
      break;
  }
  return rejection_cause(result);
}

}  // namespace trajudge::critics
