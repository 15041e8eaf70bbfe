#pragma once

#include <vector>

#include "command.hpp"

namespace trajudge::cli {

Command demo_command();
Command oscillation_command();
Command plan_command();
Command drive_command();
Command rank_command();

/// In the order of the help.
inline std::vector<Command> all_commands() {
  return {rank_command(), oscillation_command(), plan_command(), drive_command(), demo_command()};
}

}  // namespace trajudge::cli
