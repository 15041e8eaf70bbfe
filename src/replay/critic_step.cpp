#include "trajudge/replay/critic_step.hpp"

namespace trajudge::replay {

CriticStep replay_step(critics::OscillationCritic& critic, Stamp stamp, const Pose2& pose,
                       const critics::Twist& command) {
  using critics::Axis;
  const auto bans = [&] {
    return CriticStep::Bans{critic.ban(Axis::x), critic.ban(Axis::y), critic.ban(Axis::theta)};
  };
  critic.prepare(pose, stamp);
  CriticStep step{stamp, command, bans(), critic.ban_against(command)};
  critic.debrief(command);
  step.after = bans();
  return step;
}

}  // namespace trajudge::replay
