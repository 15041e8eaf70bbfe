#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>

#include "trajudge/base/parameters.hpp"
#include "trajudge/critics/twist.hpp"
#include "trajudge/geometry/pose2.hpp"
#include "trajudge/trajectory/stamp.hpp"

namespace trajudge::critics {

/// A ban ends once any limit is exceeded, measured from the last flip. A negative limit is off.
struct OscillationOptions {
  double oscillation_reset_dist = 0.05;  ///< m, in a straight line
  double oscillation_reset_angle = 0.2;  ///< rad
  double oscillation_reset_time = 5;     ///< s
  /// Above this |vx| in m/s only x is tracked and judged. If negative, all axes always are.
  double x_only_threshold = 0.05;

  /// Reads the keys of these names after `prefix`, such as "FollowPath.Oscillation.".
  void read(ParameterReader& reader, const std::string& prefix);
};

struct OscillationScore {
  static constexpr double banned = -5;

  double score = 0;
  bool valid = true;
};

/// One direction that is forbidden, and what is still needed to lift that: any one of the three.
struct Ban {
  Axis axis = Axis::x;
  int sign = 0;                         ///< +1 or −1
  Stamp since{};                        ///< When the command flipped away from this sign.
  std::optional<double> distance_left;  ///< m; each is empty if its limit is off
  std::optional<double> angle_left;     ///< rad
  std::optional<double> time_left;      ///< s
};

/// Such as "+x is banned since 12.5 s, until the robot moves 0.048 m more or waits 4.9 s".
std::string to_string(const Ban& ban);

/// Stops a robot from flipping a direction back before it has got anywhere. In each cycle call
/// prepare, score the candidates, and debrief with the command that was sent. It never allocates.
class OscillationCritic {
 public:
  /// A component up to this magnitude has no sign.
  static constexpr double zero = 1e-6;

  /// Throws Error for an option that is not finite.
  explicit OscillationCritic(const OscillationOptions& options = {});

  /// Throws Error for a pose that is not finite.
  void prepare(const Pose2& pose, Stamp now);

  /// 0 if allowed; −5 and invalid if banned or not finite.
  OscillationScore score(const Twist& twist) const;

  /// The same for a batch in columns. Throws Error unless all four have one length.
  void score(std::span<const double> vx, std::span<const double> vy, std::span<const double> wz,
             std::span<double> scores) const;

  /// Throws Error for a command that is not finite.
  void debrief(const Twist& command);

  /// Forgets all bans and signs, as for a new plan.
  void reset();

  /// The ban on `axis`, as seen from the pose and time of the last prepare.
  std::optional<Ban> ban(Axis axis) const;

  /// The first ban that `twist` breaks.
  std::optional<Ban> ban_against(const Twist& twist) const;

  bool has_bans() const;
  const OscillationOptions& options() const { return options_; }

 private:
  struct AxisState {
    int last_sign = 0;
    int banned_sign = 0;
    Stamp since{};
  };

  const AxisState& state(Axis axis) const { return states_[static_cast<std::size_t>(axis)]; }
  bool applies(Axis axis, const Twist& twist) const;
  bool breaks_ban(Axis axis, const Twist& twist) const;
  bool beyond_a_limit() const;

  OscillationOptions options_;
  std::array<AxisState, axes.size()> states_{};
  Pose2 pose_;
  Stamp now_{};
  Pose2 flip_pose_;  ///< Of the last flip on any axis.
  Stamp flip_time_{};
};

}  // namespace trajudge::critics
