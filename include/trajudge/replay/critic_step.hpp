#pragma once

#include <array>
#include <chrono>
#include <optional>

#include "trajudge/critics/oscillation_critic.hpp"

namespace trajudge::replay {

/// What the oscillation critic makes of one recorded command.
struct CriticStep {
  using Bans = std::array<std::optional<critics::Ban>, critics::axes.size()>;

  Stamp stamp{};
  critics::Twist command;
  Bans before;                       ///< Those under which the command is scored.
  std::optional<critics::Ban> veto;  ///< The ban that the command breaks.
  Bans after;
  std::chrono::nanoseconds compute_time{};
};

/// One cycle, in which the command is carried out whether or not it is banned.
CriticStep replay_step(critics::OscillationCritic& critic, Stamp stamp, const Pose2& pose,
                       const critics::Twist& command);

}  // namespace trajudge::replay
