#include "labelled_drives.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <numbers>
#include <random>

#include "trajudge/geometry/angle.hpp"

namespace trajudge::testing {
namespace {

using critics::Axis;
using critics::Episode;
using critics::EpisodeKind;
using critics::Twist;
using std::numbers::pi;

class Dice {
 public:
  explicit Dice(unsigned seed) : engine_(seed) {}
  double between(double low, double high) {
    return std::uniform_real_distribution(low, high)(engine_);
  }
  double scale(double low, double high) { return low * std::pow(high / low, between(0, 1)); }
  int whole(int low, int high) { return std::uniform_int_distribution(low, high)(engine_); }
  bool chance(double share) { return between(0, 1) < share; }
  double noise(double deviation) { return deviation * normal_(engine_); }

 private:
  std::mt19937 engine_;
  std::normal_distribution<double> normal_;
};

/// A part of a script: the command as a function of the share of its time that has passed.
struct Leg {
  double seconds;
  std::function<Twist(double)> command;
};
using Script = std::vector<Leg>;

Leg steady(double seconds, Twist twist) {
  return {seconds, [=](double) { return twist; }};
}

double duration_of(const Script& script) {
  double seconds = 0;
  for (const Leg& leg : script) seconds += leg.seconds;
  return seconds;
}

Twist command_at(const Script& script, double time) {
  for (const Leg& leg : script) {
    if (time < leg.seconds) return leg.command(std::max(0.0, time) / leg.seconds);
    time -= leg.seconds;
  }
  return {};
}

Twist plus(Twist twist, Axis axis, double value) {
  *std::array{&twist.vx, &twist.vy, &twist.wz}[static_cast<std::size_t>(axis)] += value;
  return twist;
}

struct Rig {
  double command_rate, odometry_rate;
  double delay, time_constant;
  double noise;  ///< 1 is 0.01 m/s, 0.03 rad/s, 1 mm and 0.003 rad.
  bool commands, poses, twists;
  double noise_memory = 0;   ///< The correlation of a twist's noise with that before it.
  bool relocalises = false;  ///< Whether the pose jumps by some centimetres every few seconds.
  bool mislabels = false;    ///< Whether measured twists are logged as commands.
};

Rig random_rig(Dice& dice, bool needs_both) {
  Rig rig{dice.scale(5, 100), dice.scale(5, 100), dice.between(0, 0.3), dice.between(0.01, 0.06),
          dice.chance(0.25) ? 0 : dice.scale(0.2, 2)};
  const int content = dice.whole(0, needs_both ? 2 : 6);
  rig.commands = content <= 2 || content == 6;
  rig.poses = content != 6 && content % 3 != 1;
  rig.twists = content != 6 && content % 3 != 2;
  if (dice.chance(0.3)) rig.noise_memory = dice.between(0, 0.7);
  rig.relocalises = dice.chance(0.15);
  rig.mislabels = !rig.commands && rig.twists && dice.chance(0.3);
  return rig;
}

/// Draws an oscillation that the rig can show: two samples a swing, and well above its noise.
Episode random_episode(Scene scene, const Rig& rig, Dice& dice) {
  const double rate =
      rig.commands ? rig.command_rate : std::min(rig.command_rate, rig.odometry_rate);
  const double quickest = std::max(0.4, 4 / rate);
  const double noise = rig.commands ? 0 : rig.noise;
  Episode episode{.axis = Axis::theta, .kind = static_cast<EpisodeKind>(scene)};
  episode.flips = static_cast<std::size_t>(dice.whole(7, 30));
  episode.period = dice.scale(quickest, scene == Scene::wag ? 6 : 4);
  episode.amplitude = dice.scale(std::max({0.2, 0.2 * noise, 0.2 * noise / episode.period}), 2);
  if (scene == Scene::dither || scene == Scene::shuttle) {
    episode.axis = dice.chance(0.25) ? Axis::y : Axis::x;
    const bool dither = scene == Scene::dither;
    episode.period = dither ? dice.scale(quickest, 1.2) : dice.scale(1, 9);
    episode.travel = dither ? dice.between(0.012 + 0.012 * noise, 0.04) : dice.scale(0.15, 1);
    episode.amplitude = 2 * episode.travel / episode.period;
  }
  if (scene == Scene::chatter) {
    episode.axis = dice.chance(0.3) ? Axis::x : Axis::theta;
    episode.period = 2 * dice.whole(1, 2) / rig.command_rate;
    episode.amplitude = dice.scale(0.3, 1.5) * (episode.axis == Axis::x ? 0.3 : 1);
  }
  return episode;
}

/// Adds the swings, and the times of the first and last flip to `episode`.
void add_oscillation(Script& script, Episode& episode, double speed, Dice& dice) {
  const bool chatter = episode.kind == EpisodeKind::chatter;
  const bool drives = episode.kind == EpisodeKind::weave || (chatter && episode.axis != Axis::x);
  const Twist base{drives ? speed : 0, 0, 0};
  const bool sine = !chatter && dice.chance(0.5);
  const double unevenness = chatter ? 0 : dice.between(0, 0.2);
  if (sine && episode.travel > 0) episode.amplitude *= pi / 2;
  for (std::size_t swing = 0; swing <= episode.flips; ++swing) {
    if (swing == 1) episode.start = stamp_from_seconds(duration_of(script));
    episode.end = stamp_from_seconds(duration_of(script));
    const double peak = swing % 2 == 0 ? episode.amplitude : -episode.amplitude;
    script.push_back({episode.period / 2 * (1 + dice.between(-unevenness, unevenness)),
                      [=, axis = episode.axis](double share) {
                        return plus(base, axis, sine ? peak * std::sin(pi * share) : peak);
                      }});
  }
  episode.period =
      2 * to_seconds(episode.end - episode.start) / static_cast<double>(episode.flips - 1);
  script.push_back(steady(7, base));
}

Leg bends(int count, double seconds_each, double speed, double turn_rate) {
  return {count * seconds_each,
          [=](double share) { return Twist{speed, 0, turn_rate * std::sin(pi * count * share)}; }};
}

void add_innocent(Script& script, Scene scene, double speed, Dice& dice) {
  const double slow = dice.between(0.1, 0.4);
  const auto back_and_forth = [&](int legs, const std::function<Leg(double)>& leg) {
    const double pause = dice.between(0.01, 1);
    for (int i = 0; i < legs; ++i) {
      script.push_back(leg(i % 2 == 0 ? 1 : -1));
      script.push_back(steady(pause, {}));
    }
  };
  if (scene == Scene::standing) script.push_back(steady(60, {}));
  if (scene == Scene::straight) {  // with the small corrections of any path follower
    script.push_back(bends(40, dice.between(0.5, 2), speed, dice.between(0, 0.06)));
  }
  if (scene == Scene::s_bends) {
    const bool few = dice.chance(0.5);
    script.push_back(bends(few ? dice.whole(2, 4) : 12,
                           few ? dice.between(1, 4) : dice.between(3.5, 8), std::max(speed, 0.25),
                           dice.between(0.2, 0.8)));
  }
  if (scene == Scene::three_point_turn) {  // or five, or seven
    const int legs = 1 + 2 * dice.whole(1, 3);
    const double seconds = dice.between(1.5, 4);
    back_and_forth(
        legs, [&](double sign) { return steady(seconds, {sign * slow, 0, pi / legs / seconds}); });
  }
  if (scene == Scene::parking) {  // Each leg is an S that gains ground to the side.
    const double seconds = dice.between(1, 2.5);
    const double turn_rate = dice.between(0.4, 0.8) / seconds;
    back_and_forth(dice.whole(2, 7),
                   [&](double sign) { return bends(2, seconds, -sign * slow, sign * turn_rate); });
  }
  if (scene == Scene::stop_and_go) {
    back_and_forth(20, [&](double) { return steady(dice.between(0.3, 3), {speed, 0, 0}); });
  }
  if (scene == Scene::patrol) {
    const double length = dice.between(2, 6);
    const double pace = std::max(speed, 0.4);
    back_and_forth(8, [&](double sign) { return steady(length / pace, {sign * pace, 0, 0}); });
  }
}

/// Runs `sent` through the logger and `obeyed` through the robot.
std::vector<DriveSample> simulate(const Script& sent, const Script& obeyed, const Rig& rig,
                                  Dice& dice) {
  std::vector<DriveSample> samples;
  const double end = duration_of(sent);
  const double period = 1 / rig.command_rate;
  for (int i = 0; rig.commands && i * period < end; ++i) {
    const double late = dice.between(0, 0.1) * period;
    samples.push_back({stamp_from_seconds(i * period + late), command_at(sent, i * period)});
  }
  Pose2 pose{dice.between(-50, 50), dice.between(-50, 50), dice.between(-pi, pi)};
  Twist v;
  Twist error;
  const int substeps = static_cast<int>(std::ceil(100 / rig.odometry_rate));
  const double dt = 1 / (rig.odometry_rate * substeps);
  const double gain = 1 - std::exp(-dt / rig.time_constant);
  for (int i = 1; i * dt < end && (rig.poses || rig.twists); ++i) {
    const Twist u = command_at(obeyed, std::floor((i * dt - rig.delay) / period) * period);
    v = {v.vx + gain * (u.vx - v.vx), v.vy + gain * (u.vy - v.vy), v.wz + gain * (u.wz - v.wz)};
    pose = {pose.x + dt * (v.vx * std::cos(pose.yaw) - v.vy * std::sin(pose.yaw)),
            pose.y + dt * (v.vx * std::sin(pose.yaw) + v.vy * std::cos(pose.yaw)),
            pose.yaw + dt * v.wz};
    if (i % substeps != 0) continue;
    DriveSample& sample = samples.emplace_back(DriveSample{stamp_from_seconds(i * dt)});
    const auto noisy = [&](double value, double unit) {
      return value + dice.noise(unit * rig.noise);
    };
    if (rig.poses) {
      sample.pose = {noisy(pose.x, 1e-3), noisy(pose.y, 1e-3), wrap_angle(noisy(pose.yaw, 3e-3))};
    }
    const auto drift = [&](double last, double unit) {
      return noisy(rig.noise_memory * last, unit * std::sqrt(1 - std::pow(rig.noise_memory, 2)));
    };
    error = {drift(error.vx, 0.01), drift(error.vy, 0.01), drift(error.wz, 0.03)};
    if (rig.twists) {
      (rig.mislabels ? sample.command : sample.twist) = {v.vx + error.vx, v.vy + error.vy,
                                                         v.wz + error.wz};
    }
    if (rig.relocalises && dice.chance(0.2 / rig.odometry_rate)) {
      pose = {pose.x + dice.noise(0.03), pose.y + dice.noise(0.03), pose.yaw + dice.noise(0.02)};
    }
  }
  std::ranges::sort(samples, {}, [](const DriveSample& one) {
    return std::pair(one.stamp, one.command.has_value());
  });
  return samples;
}

double relative_error(double value, double truth) { return std::abs(value / truth - 1); }

void score_episode(Scorecard& card, const LabelledDrive& drive, const Episode& found) {
  const Episode& truth = *drive.episode;
  if (drive.has_gap) return;
  const double lag = found.commanded && drive.command_rate > 0 ? 0 : drive.lag;
  card.edge_errors.push_back(std::max(std::abs(to_seconds(found.start - truth.start) - lag),
                                      std::abs(to_seconds(found.end - truth.end) - lag)) /
                             truth.period);
  card.flip_errors.push_back(
      relative_error(static_cast<double>(found.flips), static_cast<double>(truth.flips)));
  card.period_errors.push_back(relative_error(found.period, truth.period));
  card.amplitude_errors.push_back(relative_error(found.amplitude, truth.amplitude));
}

}  // namespace

const char* name_of(Scene scene) {
  constexpr std::array names{"dither",           "shuttle",  "wag",         "weave",
                             "chatter",          "standing", "straight",    "s_bends",
                             "three_point_turn", "parking",  "stop_and_go", "patrol"};
  return names[static_cast<std::size_t>(scene)];
}

LabelledDrive labelled_drive(Scene scene, unsigned seed) {
  Dice dice(seed * scene_count + static_cast<unsigned>(scene));
  const Rig rig = random_rig(dice, scene == Scene::chatter);
  const double speed = dice.scale(0.2, 2);
  LabelledDrive drive{.command_rate = rig.commands ? rig.command_rate : 0,
                      .lag = rig.delay + rig.time_constant};
  Script script{steady(2, {}), steady(dice.between(7, 10), {speed, 0, 0})};
  Script obeyed = script;
  if (scene <= Scene::chatter) {
    drive.episode = random_episode(scene, rig, dice);
    add_oscillation(script, *drive.episode, speed, dice);
  } else {
    add_innocent(script, scene, speed, dice);
  }
  if (scene == Scene::chatter) {
    obeyed.push_back(steady(duration_of(script), script.back().command(0)));
  }
  drive.samples = simulate(script, scene == Scene::chatter ? obeyed : script, rig, dice);

  if (scene != Scene::chatter && dice.chance(0.15)) {
    const Stamp from = stamp_from_seconds(dice.between(10, duration_of(script) - 5));
    const Stamp to = from + stamp_from_seconds(dice.between(0.1, 0.7));
    std::erase_if(drive.samples,
                  [&](const auto& one) { return one.stamp > from && one.stamp < to; });
    drive.has_gap = true;
  }
  if (dice.chance(0.15)) {  // The clock restarts after the first seconds.
    for (DriveSample& sample : drive.samples) {
      if (sample.stamp < std::chrono::seconds(4)) sample.stamp += std::chrono::hours(1);
    }
  }
  drive.description = fmt::format(
      "{} {}: commands {:.0f} Hz, odometry {:.0f} Hz{}{}, noise {:.1f} with memory {:.1f}{}{}{}",
      name_of(scene), seed, rig.commands ? rig.command_rate : 0, rig.odometry_rate,
      rig.poses ? " pose" : "", rig.twists ? " twist" : "", rig.noise, rig.noise_memory,
      rig.relocalises ? ", jumps" : "", rig.mislabels ? ", mislabelled" : "",
      drive.has_gap ? ", gap" : "");
  return drive;
}

critics::OscillationFindings detect(const std::vector<DriveSample>& samples) {
  critics::EpisodeDetector detector;
  for (const DriveSample& sample : samples) {
    detector.add_odometry(sample.stamp, sample.pose, sample.twist);
    if (sample.command) detector.add_command(sample.stamp, *sample.command);
  }
  return detector.finish();
}

Scorecard score_detector(Scene scene, unsigned first_seed, unsigned count) {
  Scorecard card;
  const auto text = [](const Episode& episode) {
    return fmt::format("[{} {} {:.1f}-{:.1f} s, {} flips, period {:.2f}, amplitude {:.2f}]",
                       to_string(episode.kind), to_string(episode.axis), to_seconds(episode.start),
                       to_seconds(episode.end), episode.flips, episode.period, episode.amplitude);
  };
  for (unsigned seed = first_seed; seed < first_seed + count; ++seed, ++card.drives) {
    const LabelledDrive drive = labelled_drive(scene, seed);
    const critics::OscillationFindings findings = detect(drive.samples);
    const auto& truth = drive.episode;
    const int faults_before = card.misses + card.false_alarms + card.duplicates + card.wrong_kinds;
    int matches = 0;
    std::string found_text;
    for (const Episode& found : findings.episodes) {
      found_text += text(found);
      if (!truth || found.start > truth->end || found.end < truth->start) {
        ++card.false_alarms;
      } else if (++matches > 1) {
        ++card.duplicates;
      } else {
        if (found.kind != truth->kind || found.axis != truth->axis) ++card.wrong_kinds;
        score_episode(card, drive, found);
      }
    }
    if (truth && matches == 0) ++card.misses;
    if (findings.timing.lag && drive.command_rate > 0 && scene != Scene::chatter)
      card.lag_errors.push_back(std::abs(*findings.timing.lag - drive.lag));
    if (card.misses + card.false_alarms + card.duplicates + card.wrong_kinds > faults_before) {
      card.failures +=
          fmt::format("{} {} gave {}\n", drive.description, truth ? text(*truth) : "", found_text);
    }
  }
  return card;
}

double quantile(std::vector<double> values, double share) {
  if (values.empty()) return 0;
  std::ranges::sort(values);
  return values[static_cast<std::size_t>(share * static_cast<double>(values.size() - 1))];
}

}  // namespace trajudge::testing
