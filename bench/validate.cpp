// Prints the factor that scales a recorded time to this machine, for validate.py.
#include <fmt/format.h>

#include "support/timing.hpp"

int main() { fmt::print("{}\n", trajudge::bench::recorded_time_scale()); }
