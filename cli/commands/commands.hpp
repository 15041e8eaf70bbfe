#pragma once

#include <vector>

#include "command.hpp"

namespace trajudge::cli {

/// In the order of the help.
inline std::vector<Command> all_commands() { return {}; }

}  // namespace trajudge::cli
