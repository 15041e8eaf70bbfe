// A planner that keeps changing its mind, held steady by the oscillation critic.
#include "trajudge/critics/oscillation_critic.hpp"

#include <iostream>

int main() {
  using namespace trajudge;
  constexpr std::chrono::milliseconds period{100};

  critics::OscillationCritic critic;
  Pose2 pose;
  for (int cycle = 0; cycle < 10; ++cycle) {
    critic.prepare(pose, cycle * period);

    critics::Twist command{.vx = cycle % 2 == 0 ? 0.1 : -0.1};
    if (!critic.score(command).valid) {
      std::cout << to_string(*critic.ban_against(command)) << '\n';
      command.vx = -command.vx;
    }

    critic.debrief(command);
    pose.x += command.vx * to_seconds(period);
  }
  std::cout << "The robot ends at x = " << pose.x << " m\n";
}
