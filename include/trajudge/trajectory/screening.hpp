#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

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

/// How many doubles screen_points() may need for each point.
inline constexpr std::size_t screening_storage_per_point = 6;

/// Checks `points`, derives missing times and drops points that repeat a time. Sound points are
/// returned as they are; mended ones live in `storage`.
ScreenedPoints screen_points(const CandidatePoints& points, std::span<double> storage);

}  // namespace trajudge
