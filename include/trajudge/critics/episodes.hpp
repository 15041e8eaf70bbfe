#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "trajudge/base/parameters.hpp"
#include "trajudge/critics/twist.hpp"
#include "trajudge/geometry/pose2.hpp"
#include "trajudge/trajectory/stamp.hpp"

namespace trajudge::critics {

enum class EpisodeKind : std::uint8_t {
  dither,   ///< Back and forth over a few centimetres.
  shuttle,  ///< Back and forth over a longer way.
  wag,      ///< Left and right on the spot.
  weave,    ///< Left and right while driving.
  chatter,  ///< The command flips, and the robot does not follow.
};

std::string_view to_string(EpisodeKind kind);

/// A stretch of a log in which one axis keeps changing direction.
struct Episode {
  Stamp start{};  ///< The first flip.
  Stamp end{};    ///< The last flip.
  Axis axis = Axis::x;
  EpisodeKind kind = EpisodeKind::dither;
  std::size_t flips = 0;
  double period = 0;             ///< s, there and back
  double amplitude = 0;          ///< The mean peak speed of a swing: m/s, or rad/s for theta.
  double travel = 0;             ///< The mean length of a swing: m, or rad for theta.
  double net_progress = 0;       ///< m, in a straight line from start to end
  double net_turn = 0;           ///< rad, anticlockwise
  bool commanded = false;        ///< Whether the figures are the command's and not the odometry's.
  std::vector<Axis> other_axes;  ///< Those that oscillate along with it.
  std::size_t stretch = 0;       ///< How often the log's clock had jumped back before it.
};

/// How quick the control loop is. A figure is empty if the log cannot show it.
struct LoopTiming {
  std::optional<double> command_rate;       ///< Hz, from the median interval
  std::optional<double> mean_command_rate;  ///< Hz, while the robot is told to move
  std::optional<double> longest_gap;        ///< s between commands, while it is told to move
  std::optional<double> lag;                ///< s from a command to the same motion in odometry
};

struct OscillationFindings {
  std::vector<Episode> episodes;  ///< In the order of the log.
  LoopTiming timing;
  std::size_t commands = 0;
  std::size_t odometry = 0;
  std::size_t clock_restarts = 0;  ///< How often time jumped back. No episode spans a jump.
  double duration = 0;             ///< s
};

struct EpisodeOptions {
  int min_flips = 5;              ///< One more is needed if the period is above 3 s.
  double min_speed = 0.015;       ///< m/s that swings in x or y must reach
  double min_turn_rate = 0.08;    ///< rad/s that swings in theta must reach; 1.5 times it to weave
  double max_period = 12;         ///< s
  double max_weave_period = 5.5;  ///< s; slower bends are taken for the path's own
  double max_travel = 1.5;        ///< m; longer legs in x or y are taken for errands

  /// Reads the keys of these names after "episodes.". Throws Error for a value out of range.
  void read(ParameterReader& reader);
};

/// Finds oscillation in commands, odometry or both. Give it both in the order of time. It takes
/// linear time, and memory that grows only with what it finds. It throws Error for a value that is
/// not finite.
class EpisodeDetector {
 public:
  explicit EpisodeDetector(const EpisodeOptions& options = {});
  ~EpisodeDetector();

  void add_command(Stamp stamp, const Twist& command);

  /// A pose, a measured twist, or both.
  void add_odometry(Stamp stamp, const std::optional<Pose2>& pose,
                    const std::optional<Twist>& twist);

  /// How often the clock has jumped back so far.
  std::size_t clock_restarts() const;

  /// Ends the log. The detector is then as new.
  OscillationFindings finish();

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace trajudge::critics
