#pragma once

#include "parser.hpp"

namespace trajudge::cli {

/// Throws Error for an output that cannot be written, or would replace an input, another output or
/// a file of another kind.
void check_outputs(const Request& request);

}  // namespace trajudge::cli
