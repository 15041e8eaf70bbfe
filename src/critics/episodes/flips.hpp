#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "trajudge/base/function_ref.hpp"
#include "trajudge/critics/episodes.hpp"

namespace trajudge::critics {

enum class Signal : std::uint8_t { command, twist, pose };

/// How far the robot has come, summed from its steps since the log began.
struct Place {
  Pose2 pose;     ///< Its yaw is not wrapped.
  Twist net;      ///< The sum of the steps in the robot's own frame: m, m and rad.
  Twist covered;  ///< The same without their signs.
  std::size_t odometry_count = 0;
};

/// A change of direction on one axis, with the swing that it ends.
struct Flip {
  Stamp stamp{};
  Place place;
  double travel = 0;   ///< m or rad, signed
  double peak = 0;     ///< m/s or rad/s
  bool faint = false;  ///< Noise could have made the swing.
};

/// A velocity counts for no longer than this, in seconds, if no other follows it.
inline constexpr double longest_hold = 1;

/// Finds the flips of one signal on all axes. It works in blocks of samples, whose noise sets how
/// far the signal must turn back.
class FlipFinder {
 public:
  using Sink = FunctionRef<void(Axis, const Flip&)>;

  FlipFinder(Signal signal, const EpisodeOptions& options);

  /// `value` is a velocity or, for poses, the step since the last one in the robot's frame.
  void add(Stamp stamp, const Twist& value, const Place& place, Sink sink);

  /// Works off the samples of a block that is not full.
  void flush(Sink sink);

  /// The shortest swing that would usually have been seen, in m or rad.
  double resolution(Axis axis) const;

 private:
  static constexpr std::size_t block_size = 64;

  struct Track {
    std::array<double, block_size> values{};
    double least_speed = 0;  ///< Up to this a velocity has no sign.
    double noise = 0;        ///< The deviation of the last block's values.
    double seen_noise = 0;   ///< The same, judged by that block alone.
    bool repeats = false;    ///< Whether the last block repeated its values, as commands do.
    double threshold_sum = 0;
    int direction = 0;
    Flip swing;            ///< So far. For poses, up to the farthest point.
    double held = 0;       ///< The last velocity.
    double back = 0;       ///< For poses: the way since the farthest point,
    double back_peak = 0;  ///< and the highest speed on it.
    Stamp swing_start{};
  };

  void judge_noise(Axis axis, Track& track) const;
  void follow_velocity(Axis axis, Track& track, Sink sink) const;
  void follow_steps(Axis axis, Track& track, Sink sink) const;

  Signal signal_;
  std::array<Track, axes.size()> tracks_;
  std::array<Stamp, block_size> stamps_{};
  std::array<double, block_size> intervals_{};  ///< s since the sample before
  std::array<Place, block_size> places_{};
  std::size_t size_ = 0;
  std::size_t blocks_ = 0;
  bool was_silent_ = true;  ///< Whether the last block was all zeros, which hide any noise.
  Stamp last_stamp_{};
};

}  // namespace trajudge::critics
