#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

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
  double period = 0;        ///< s, there and back
  double amplitude = 0;     ///< The mean peak speed of a swing: m/s, or rad/s for theta.
  double net_progress = 0;  ///< m, in a straight line from start to end
};

struct OscillationFindings {
  std::vector<Episode> episodes;  ///< In the order of the log.
};

/// Finds oscillation in commands, odometry or both. Give it both in the order of time.
class EpisodeDetector {
 public:
  EpisodeDetector();
  ~EpisodeDetector();

  void add_command(Stamp stamp, const Twist& command);

  /// A pose, a measured twist, or both.
  void add_odometry(Stamp stamp, const std::optional<Pose2>& pose,
                    const std::optional<Twist>& twist);

  /// Ends the log.
  OscillationFindings finish();

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace trajudge::critics
