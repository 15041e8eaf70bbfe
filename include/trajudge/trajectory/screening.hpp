#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "trajudge/trajectory/candidates.hpp"

namespace trajudge {

/// Why a candidate cannot be judged.
enum class Invalid : std::uint8_t {
  not_finite,   ///< A NaN or an infinity.
  time_order,   ///< A time that decreases.
  too_short,    ///< Fewer than two points at different times.
  out_of_reach  ///< No point within 10 m of the ego pose that heads within 90° of it.
};

std::string_view to_string(Invalid reason);

/// A candidate's points, fit for use unless `invalid` is set: finite, two or more, times rising.
struct ScreenedPoints {
  CandidatePoints points;
  std::optional<Invalid> invalid;
  bool times_derived = false;  ///< Every time was 0, so times come from distance and speed.
};

/// Checks `points`, derives missing times and drops points that repeat a time. Sound points are
/// returned as they are; mended ones live in `storage`, which grows as needed.
ScreenedPoints screen_points(const CandidatePoints& points, std::vector<double>& storage);

}  // namespace trajudge
