#pragma once

namespace trajudge::cli {

/// The whole program. Returns its exit status: 0 done, 1 a limit was exceeded, 2 refused.
/// The arguments are those of main(), the first being the name of the program.
/// The caller should ignore SIGPIPE, as Python does, so that a closed pipe loses no output file.
int run(int argc, const char* const* argv);

}  // namespace trajudge::cli
