#pragma once

#include <chrono>
#include <string>

namespace trajudge {

/// A moment on a log's own clock. A double of seconds would lose 0.2 µs at today's dates.
using Stamp = std::chrono::nanoseconds;

inline double to_seconds(Stamp stamp) { return std::chrono::duration<double>(stamp).count(); }

/// The stamp of the shortest decimal that reads back as `seconds`, so 1700000000.1 is exact.
/// Throws Error unless it is finite and within ±4.6e9 s, where differences of stamps still fit.
Stamp stamp_from_seconds(double seconds);

/// Decimal seconds with every nanosecond and no trailing zeros, such as "12.5" or "100.0".
std::string format_seconds(Stamp stamp);

}  // namespace trajudge
