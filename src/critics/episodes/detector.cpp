#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "critics/episodes/loop_timing.hpp"
#include "critics/episodes/verdict.hpp"
#include "trajudge/base/error.hpp"
#include "trajudge/geometry/angle.hpp"

namespace trajudge::critics {
namespace {

/// From the samples of one signal to its runs.
class Channel {
 public:
  Channel(Signal signal, const EpisodeOptions& options)
      : flips_(signal, options),
        runs_{RunFinder(signal, Axis::x, options), RunFinder(signal, Axis::y, options),
              RunFinder(signal, Axis::theta, options)} {}

  void add(Stamp stamp, const Twist& value, const Place& place) {
    flips_.add(stamp, value, place, [&](Axis axis, const Flip& flip) { pass_on(axis, flip); });
  }

  void finish(std::vector<Run>& runs) {
    flips_.flush([&](Axis axis, const Flip& flip) { pass_on(axis, flip); });
    for (RunFinder& finder : runs_) std::ranges::copy(finder.finish(), std::back_inserter(runs));
  }

  Twist resolution() const {
    return {flips_.resolution(Axis::x), flips_.resolution(Axis::y), flips_.resolution(Axis::theta)};
  }

 private:
  void pass_on(Axis axis, const Flip& flip) { runs_[static_cast<std::size_t>(axis)].add(flip); }

  FlipFinder flips_;
  std::array<RunFinder, axes.size()> runs_;
};

template <class Value>
struct Stamped {
  Stamp stamp{};
  Value value;
};

Twist scaled(const Twist& twist, double factor) {
  return {factor * twist.vx, factor * twist.vy, factor * twist.wz};
}

/// The step that a velocity makes until `now`.
Twist step_of(const Stamped<Twist>& velocity, Stamp now) {
  return scaled(velocity.value, std::min(to_seconds(now - velocity.stamp), longest_hold));
}

/// In the robot's frame halfway, where a step along an arc has no sideways part.
Twist step_between(const Pose2& from, const Pose2& to) {
  const double turn = wrap_angle(to.yaw - from.yaw);
  const Point2 heading{std::cos(from.yaw + turn / 2), std::sin(from.yaw + turn / 2)};
  const Point2 way = to.position() - from.position();
  return {dot(heading, way), cross(heading, way), turn};
}

void take_step(Place& place, const Twist& step) {
  const double cos = std::cos(place.pose.yaw + step.wz / 2);
  const double sin = std::sin(place.pose.yaw + step.wz / 2);
  place.pose = {place.pose.x + cos * step.vx - sin * step.vy,
                place.pose.y + sin * step.vx + cos * step.vy, place.pose.yaw + step.wz};
  const Twist& net = place.net;
  const Twist& covered = place.covered;
  place.net = {net.vx + step.vx, net.vy + step.vy, net.wz + step.wz};
  place.covered = {covered.vx + std::abs(step.vx), covered.vy + std::abs(step.vy),
                   covered.wz + std::abs(step.wz)};
}

/// What is known of a stretch of the log in which time does not jump back.
struct Stretch {
  Stretch(Stamp first, const EpisodeOptions& options)
      : start(first),
        now(first),
        commands(Signal::command, options),
        twists(Signal::twist, options),
        poses(Signal::pose, options) {}

  Stamp start;
  Stamp now;
  Channel commands;
  Channel twists;
  Channel poses;
  Place place;
  std::optional<Stamped<Twist>> command;
  std::optional<Stamped<Twist>> twist;
  std::optional<Stamped<Pose2>> pose;
  /// Many drivers fill only one half of an odometry message, and leave the other at zero.
  bool twist_is_live = false;
  bool pose_is_live = false;
};

}  // namespace

class EpisodeDetector::State {
 public:
  explicit State(const EpisodeOptions& options) : options_(options) {}

  const EpisodeOptions& options() const { return options_; }

  void add_command(Stamp stamp, const Twist& command) {
    Stretch& log = advance_to(stamp);
    if (log.command) {
      intervals_.add(to_seconds(log.now - log.command->stamp), log.command->value != Twist{});
      if (log.place.odometry_count == 0) take_step(log.place, step_of(*log.command, log.now));
    }
    log.command = {log.now, command};
    log.commands.add(log.now, command, log.place);
    twist_lag_.add_command(log.now, command);
    if (!log.twist_is_live) pose_lag_.add_command(log.now, command);
    ++findings_.commands;
  }

  void add_odometry(Stamp stamp, const std::optional<Pose2>& pose,
                    const std::optional<Twist>& twist) {
    Stretch& log = advance_to(stamp);
    ++findings_.odometry;
    const bool same_pose = pose && log.pose && *pose == log.pose->value;
    // A table that is written faster than odometry arrives repeats it.
    if (same_pose && log.pose_is_live && twist && log.twist && *twist == log.twist->value &&
        *twist != Twist{}) {
      return;
    }
    ++log.place.odometry_count;
    log.twist_is_live = log.twist_is_live || (twist && *twist != Twist{});
    log.pose_is_live = log.pose_is_live || (pose && log.pose && !same_pose);
    if (pose) add_pose(log, *pose);
    if (twist) add_twist(log, *twist);
  }

  OscillationFindings finish() {
    end_stretch();
    intervals_.report(findings_.timing);
    // A measured twist can show a command only after it; a step between poses straddles its time.
    findings_.timing.lag = twist_lag_.lag(1);
    if (!findings_.timing.lag) findings_.timing.lag = pose_lag_.lag(0.5);
    return std::move(findings_);
  }

  std::size_t clock_restarts() const { return findings_.clock_restarts; }

 private:
  /// A sample that is a little late counts as of now.
  Stretch& advance_to(Stamp stamp) {
    constexpr std::chrono::milliseconds latest{500};
    if (stretch_ && stamp < stretch_->now - latest) {
      end_stretch();
      ++findings_.clock_restarts;
    }
    if (!stretch_) stretch_.emplace(stamp, options_);
    stretch_->now = std::max(stretch_->now, stamp);
    return *stretch_;
  }

  /// Poses say where the robot is. They say how it swings only for want of twists, since
  /// localisation makes them jump.
  void add_pose(Stretch& log, const Pose2& pose) {
    const Stamped<Pose2> last = log.pose.value_or(Stamped<Pose2>{log.now, pose});
    log.pose = {log.now, pose};
    const Twist step = step_between(last.value, pose);
    take_step(log.place, step);
    if (log.twist_is_live) return;
    log.poses.add(log.now, step, log.place);
    const Stamp interval = log.now - last.stamp;
    if (interval > Stamp::zero() && to_seconds(interval) < longest_hold) {
      pose_lag_.add_measurement(log.now - interval / 2, scaled(step, 1 / to_seconds(interval)));
    }
  }

  void add_twist(Stretch& log, const Twist& twist) {
    if (log.twist && !log.pose_is_live) take_step(log.place, step_of(*log.twist, log.now));
    log.twist = {log.now, twist};
    if (!log.twist_is_live) return;
    log.twists.add(log.now, twist, log.place);
    twist_lag_.add_measurement(log.now, twist);
  }

  void end_stretch() {
    if (!stretch_) return;
    Stretch& log = *stretch_;
    std::vector<Run> runs;
    for (Channel* channel : {&log.commands, &log.twists, &log.poses}) channel->finish(runs);
    const Twist resolution = log.twist_is_live ? Twist{} : log.poses.resolution();
    for (Episode& episode : episodes_of(runs, resolution)) {
      episode.stretch = findings_.clock_restarts;
      findings_.episodes.push_back(std::move(episode));
    }
    findings_.duration += to_seconds(log.now - log.start);
    stretch_.reset();
    twist_lag_.restart();
    pose_lag_.restart();
  }

  EpisodeOptions options_;
  std::optional<Stretch> stretch_;
  CommandIntervals intervals_;
  LagFit twist_lag_;
  LagFit pose_lag_;
  OscillationFindings findings_;
};

std::string_view to_string(EpisodeKind kind) {
  constexpr std::array<std::string_view, 5> names{"dither", "shuttle", "wag", "weave", "chatter"};
  return names[static_cast<std::size_t>(kind)];
}

void EpisodeOptions::read(ParameterReader& reader) {
  reader.read("episodes.min_flips", min_flips);
  reader.require(min_flips >= 3, "episodes.min_flips", "must be at least 3");
  const auto read_positive = [&](const std::string& key, double& value) {
    reader.read(key, value);
    reader.require(value > 0, key, "must be positive");
  };
  read_positive("episodes.min_speed", min_speed);
  read_positive("episodes.min_turn_rate", min_turn_rate);
  read_positive("episodes.max_period", max_period);
  read_positive("episodes.max_weave_period", max_weave_period);
  read_positive("episodes.max_travel", max_travel);
}

EpisodeDetector::EpisodeDetector(const EpisodeOptions& options)
    : state_(std::make_unique<State>(options)) {
  ParameterReader checker({});
  EpisodeOptions(options).read(checker);
}

EpisodeDetector::~EpisodeDetector() = default;

void EpisodeDetector::add_command(Stamp stamp, const Twist& command) {
  if (!is_finite(command)) {
    throw Error(fmt::format("the command at {} s is not finite", format_seconds(stamp)));
  }
  state_->add_command(stamp, command);
}

void EpisodeDetector::add_odometry(Stamp stamp, const std::optional<Pose2>& pose,
                                   const std::optional<Twist>& twist) {
  if ((pose && !is_finite(*pose)) || (twist && !is_finite(*twist))) {
    throw Error(fmt::format("the odometry at {} s is not finite", format_seconds(stamp)));
  }
  if (pose || twist) state_->add_odometry(stamp, pose, twist);
}

std::size_t EpisodeDetector::clock_restarts() const { return state_->clock_restarts(); }

OscillationFindings EpisodeDetector::finish() {
  return std::exchange(state_, std::make_unique<State>(state_->options()))->finish();
}

}  // namespace trajudge::critics
