#include "trajudge/critics/oscillation_critic.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "trajudge/base/error.hpp"
#include "trajudge/geometry/angle.hpp"

namespace trajudge::critics {
namespace {

int sign_of(double component) {
  if (std::abs(component) <= OscillationCritic::zero) return 0;
  return component > 0 ? 1 : -1;
}

std::optional<double> left_of(double limit, double reached) {
  if (limit < 0) return std::nullopt;
  return std::max(0.0, limit - reached);
}

}  // namespace

void OscillationOptions::read(ParameterReader& reader, const std::string& prefix) {
  reader.read(prefix + "oscillation_reset_dist", oscillation_reset_dist);
  reader.read(prefix + "oscillation_reset_angle", oscillation_reset_angle);
  reader.read(prefix + "oscillation_reset_time", oscillation_reset_time);
  reader.read(prefix + "x_only_threshold", x_only_threshold);
}

std::string to_string(const Ban& ban) {
  std::vector<std::string> ways;
  if (ban.distance_left) ways.push_back(fmt::format("moves {:.3g} m more", *ban.distance_left));
  if (ban.angle_left) ways.push_back(fmt::format("turns {:.3g} rad more", *ban.angle_left));
  if (ban.time_left) ways.push_back(fmt::format("waits {:.3g} s", *ban.time_left));
  if (ways.empty()) ways.emplace_back("gets a new plan");
  return fmt::format("{}{} is banned since {} s, until the robot {}", ban.sign > 0 ? '+' : '-',
                     to_string(ban.axis), format_seconds(ban.since), fmt::join(ways, " or "));
}

OscillationCritic::OscillationCritic(const OscillationOptions& options) : options_(options) {
  ParameterReader checker({});
  options_.read(checker, "");
}

void OscillationCritic::prepare(const Pose2& pose, Stamp now) {
  if (!is_finite(pose)) {
    throw Error(fmt::format("the pose ({}, {}, {}) is not finite", pose.x, pose.y, pose.yaw));
  }
  pose_ = pose;
  now_ = now;
  // A clock that restarts must not lengthen a ban.
  flip_time_ = std::min(flip_time_, now);
}

OscillationScore OscillationCritic::score(const Twist& twist) const {
  const bool banned =
      breaks_ban(Axis::x, twist) || breaks_ban(Axis::y, twist) || breaks_ban(Axis::theta, twist);
  if (banned || !is_finite(twist)) return {OscillationScore::banned, false};
  return {};
}

void OscillationCritic::score(std::span<const double> vx, std::span<const double> vy,
                              std::span<const double> wz, std::span<double> scores) const {
  if (vx.size() != scores.size() || vy.size() != scores.size() || wz.size() != scores.size()) {
    throw Error("vx, vy, wz and the scores must have the same length");
  }
  for (std::size_t i = 0; i < scores.size(); ++i) scores[i] = score({vx[i], vy[i], wz[i]}).score;
}

void OscillationCritic::debrief(const Twist& command) {
  if (!is_finite(command)) {
    throw Error(
        fmt::format("the command ({}, {}, {}) is not finite", command.vx, command.vy, command.wz));
  }
  for (const Axis axis : axes) {
    const int sign = sign_of(command[axis]);
    if (sign == 0 || !applies(axis, command)) continue;
    AxisState& tracked = states_[static_cast<std::size_t>(axis)];
    if (tracked.last_sign == -sign) {
      tracked.banned_sign = -sign;
      tracked.since = flip_time_ = now_;
      flip_pose_ = pose_;
    }
    tracked.last_sign = sign;
  }
  if (has_bans() && beyond_a_limit()) reset();
}

void OscillationCritic::reset() { states_ = {}; }

std::optional<Ban> OscillationCritic::ban(Axis axis) const {
  if (state(axis).banned_sign == 0) return std::nullopt;
  return Ban{
      axis,
      state(axis).banned_sign,
      state(axis).since,
      left_of(options_.oscillation_reset_dist, norm(pose_.position() - flip_pose_.position())),
      left_of(options_.oscillation_reset_angle, std::abs(wrap_angle(pose_.yaw - flip_pose_.yaw))),
      left_of(options_.oscillation_reset_time, to_seconds(now_ - flip_time_))};
}

std::optional<Ban> OscillationCritic::ban_against(const Twist& twist) const {
  for (const Axis axis : axes) {
    if (breaks_ban(axis, twist)) return ban(axis);
  }
  return std::nullopt;
}

bool OscillationCritic::has_bans() const {
  return std::ranges::any_of(states_, [](const AxisState& axis) { return axis.banned_sign != 0; });
}

bool OscillationCritic::applies(Axis axis, const Twist& twist) const {
  return axis == Axis::x || options_.x_only_threshold < 0 ||
         std::abs(twist.vx) <= options_.x_only_threshold;
}

bool OscillationCritic::breaks_ban(Axis axis, const Twist& twist) const {
  return state(axis).banned_sign * twist[axis] > zero && applies(axis, twist);
}

bool OscillationCritic::beyond_a_limit() const {
  const double distance = options_.oscillation_reset_dist;
  const double angle = options_.oscillation_reset_angle;
  const double time = options_.oscillation_reset_time;
  const Point2 moved = pose_.position() - flip_pose_.position();
  return (distance >= 0 && dot(moved, moved) > distance * distance) ||
         (angle >= 0 && std::abs(wrap_angle(pose_.yaw - flip_pose_.yaw)) > angle) ||
         (time >= 0 && static_cast<double>((now_ - flip_time_).count()) > std::round(time * 1e9));
}

}  // namespace trajudge::critics
