#pragma once

#include "trajudge/io/json_writer.hpp"
#include "trajudge/replay/ranked_cycle.hpp"

namespace trajudge::report {

/// Appends the cycle's line of `trajudge rank --json`.
void write_rank_record(io::JsonWriter& json, const replay::RankedCycle& step, bool with_timing);

}  // namespace trajudge::report
