#include <array>

#include "trajudge/report/plan.hpp"

namespace trajudge::report {
namespace {

using critics::PlanResult;

void write_twist(io::JsonWriter& json, const critics::Twist& twist) {
  json.field("twist", std::array{twist.vx, twist.vy, twist.wz});
}

void write_poses(io::JsonWriter& json, std::span<const Pose2> poses) {
  json.begin_array();
  for (const Pose2& pose : poses) json.value(std::array{pose.x, pose.y, pose.yaw});
  json.end_array();
}

void write_window(io::JsonWriter& json, const PlanResult& result) {
  json.key("window").begin_object();
  for (std::size_t a = 0; a < critics::axes.size(); ++a) {
    const critics::AxisWindow& window = result.window[a];
    json.key(to_string(critics::axes[a])).begin_object();
    json.field("low", window.low).field("low_limit", window.low_limit);
    json.field("high", window.high).field("high_limit", window.high_limit);
    json.field("samples", window.samples).end_object();
  }
  json.end_object();
}

void write_verdict(io::JsonWriter& json, const PlanResult& result, std::size_t index) {
  const critics::ScoredTwist& candidate = result.candidates[index];
  write_twist(json, candidate.twist);
  if (const std::optional<critics::Rejection>& rejection = candidate.rejection) {
    json.field("rejected_by", result.critics[rejection->critic].name);
    json.field("reason", rejection->reason);
    if (rejection->pose) json.field("pose", *rejection->pose);
    if (rejection->cell) {
      json.key("cell")
          .begin_array()
          .value(rejection->cell->x)
          .value(rejection->cell->y)
          .end_array();
    }
    return;
  }
  json.field("total", candidate.total).key("scores").begin_object();
  for (std::size_t c = 0; c < result.critics.size(); ++c) {
    json.field(result.critics[c].name, result.raw_score(index, c));
  }
  json.end_object();
}

}  // namespace

void write_plan_record(io::JsonWriter& json, const replay::PlannedCycle& cycle, bool all_poses,
                       bool timing) {
  const PlanResult& result = cycle.result;
  json.begin_object().field("status", result.best ? "ok" : "no_legal");
  write_twist(json, result.command);
  json.field("best_index", result.best).field("runner_up_index", result.runner_up);
  if (!result.best) json.field("cause", critics::failure_cause(result));
  if (result.vetoed_choice) json.field("vetoed_index", result.vetoed_choice);
  json.key("tied").begin_array();
  for (const std::size_t index : result.ties) json.value(index);
  json.end_array().field("legal", result.legal);

  std::vector<critics::RejectionCount> counts;
  critics::count_rejections(result, counts);
  json.key("rejections").begin_array();
  for (const auto& [critic, reason, count] : counts) {
    json.begin_object().field("critic", result.critics[critic].name);
    json.field("reason", reason).field("count", count).end_object();
  }
  json.end_array().key("bans").begin_array();
  for (const std::optional<critics::Ban>& ban : result.bans) {
    if (ban) json.value(to_string(*ban));
  }
  json.end_array().key("weights").begin_object();
  for (const critics::CriticInCycle& critic : result.critics)
    json.field(critic.name, critic.weight);
  json.end_object();
  write_window(json, result);
  const critics::Costmap& map = cycle.costmap;
  json.key("costmap").begin_object().field("origin", std::array{map.origin.x, map.origin.y});
  json.field("resolution", map.resolution).field("width", map.width).field("height", map.height);
  json.end_object();
  if (result.best) write_poses(json.key("poses"), cycle.planner.trajectory(*result.best));
  if (all_poses) write_poses(json.key("plan"), cycle.query.plan);

  const auto poses = all_poses ? cycle.planner.trajectories() : std::vector<std::vector<Pose2>>();
  json.key("candidates").begin_array();
  for (std::size_t i = 0; i < result.candidates.size(); ++i) {
    write_verdict(json.begin_object(), result, i);
    if (all_poses) write_poses(json.key("poses"), poses[i]);
    json.end_object();
  }
  json.end_array();
  if (timing) {
    json.field("compute_us", std::chrono::duration<double, std::micro>(cycle.compute_time).count());
  }
  json.end_object().end_line();
}

Figures plan_figures(const replay::PlanSummary& summary) {
  return {{"cycles", static_cast<double>(summary.cycles)},
          {"no_legal", static_cast<double>(summary.no_legal)},
          {"rejected", static_cast<double>(summary.rejected)},
          {"ties", static_cast<double>(summary.ties)},
          {"vetoed_choices", static_cast<double>(summary.vetoed_choices)}};
}

}  // namespace trajudge::report
