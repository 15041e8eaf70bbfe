#pragma once

#include <vector>

#include "command.hpp"

namespace trajudge::cli {

Command ape_command();
Command demo_command();
Command drift_command();
Command inspect_command();
Command nees_command();
Command oscillation_command();
Command plan_command();
Command drive_command();
Command rank_command();
Command smooth_command();
Command res_command();
Command rpe_command();
Command simulate_command();
Command traj_command();
Command tune_command();

/// In the order of the help.
inline std::vector<Command> all_commands() {
  return {inspect_command(),     rank_command(),   tune_command(),  simulate_command(),
          oscillation_command(), plan_command(),   drive_command(), ape_command(),
          rpe_command(),         drift_command(),  nees_command(),  traj_command(),
          res_command(),         smooth_command(), demo_command()};
}

}  // namespace trajudge::cli
