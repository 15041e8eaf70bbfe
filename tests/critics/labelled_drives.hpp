#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "trajudge/critics/episodes.hpp"

namespace trajudge::testing {

/// What a generated drive holds. The first five are the kinds of episode; the rest are innocent.
enum class Scene : std::uint8_t {
  dither,
  shuttle,
  wag,
  weave,
  chatter,
  standing,
  straight,
  s_bends,
  three_point_turn,
  parking,
  stop_and_go,
  patrol,
};

inline constexpr int scene_count = 12;

const char* name_of(Scene scene);

struct DriveSample {
  Stamp stamp{};
  std::optional<critics::Twist> command;
  std::optional<Pose2> pose;
  std::optional<critics::Twist> twist;
};

/// A simulated robot with delay, inertia, noise and a logger that drops samples.
struct LabelledDrive {
  std::vector<DriveSample> samples;
  std::optional<critics::Episode> episode;  ///< What the script makes it do.
  bool has_gap = false;                     ///< Whether the logger lost some of the episode.
  double command_rate = 0;                  ///< Hz; 0 if the commands are not logged
  double lag = 0;                           ///< s: the delay and the time constant together
  std::string description;
};

LabelledDrive labelled_drive(Scene scene, unsigned seed);

critics::OscillationFindings detect(const std::vector<DriveSample>& samples);

/// How the detector did on some drives. The errors have one entry for each episode found.
struct Scorecard {
  int drives = 0;
  int misses = 0;
  int false_alarms = 0;
  int duplicates = 0;
  int wrong_kinds = 0;
  std::vector<double> edge_errors;  ///< The worse of start and end, in periods, less the lag.
  std::vector<double> flip_errors;  ///< These three are shares of the true value.
  std::vector<double> period_errors;
  std::vector<double> amplitude_errors;
  std::vector<double> lag_errors;  ///< s
  std::string failures;            ///< A line for each drive that went wrong.
};

Scorecard score_detector(Scene scene, unsigned first_seed, unsigned count);

/// The value that `share` of `values` do not exceed; 0 without any.
double quantile(std::vector<double> values, double share);

}  // namespace trajudge::testing
