#pragma once

#include <array>
#include <span>
#include <vector>

#include "trajudge/critics/episodes.hpp"
#include "trajudge/critics/oscillation_critic.hpp"
#include "trajudge/report/page.hpp"
#include "trajudge/report/thinning.hpp"

namespace trajudge::report {

/// A mobile robot's commands and odometry over time, with bans and episodes shaded.
class MotionCharts {
 public:
  using Bans = std::array<std::optional<critics::Ban>, critics::axes.size()>;

  /// Times never decrease.
  void add_command(double time, const critics::Twist& command);
  void add_odometry(double time, const critics::Twist& twist);

  /// `bans` have held since the last call.
  void add_bans(double time, const Bans& bans);

  /// `span` is where the episode lies on the time axis.
  void add_episode(const critics::Episode& episode, Span span);

  /// One for each axis, but for vy if the robot never moves sideways.
  std::vector<Chart> charts(const std::string& odometry_name = "odometry") const;

 private:
  struct AxisRecord {
    Thinner commands{2};
    Thinner odometry{2};
    std::array<std::vector<Span>, 2> banned;  ///< The negative direction, then the positive.
    std::vector<Span> episodes;
  };

  std::array<AxisRecord, critics::axes.size()> axes_;
  std::optional<double> last_bans_;
};

/// Adds a listing whose rows zoom to their episodes, and marks them on `path` in the section's map.
/// The times that are listed count from `origin`.
void show_episodes(Section& section, std::span<const critics::Episode> episodes,
                   std::span<const Span> spans, Stamp origin, const Trace& path);

/// Such as "2 episodes of oscillation, the longest a wag of 3.1 s from 12.0 s".
std::string episodes_phrase(std::span<const critics::Episode> episodes,
                            std::span<const Span> spans);

}  // namespace trajudge::report
