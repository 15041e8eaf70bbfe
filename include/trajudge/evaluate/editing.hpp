#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "trajudge/evaluate/alignment.hpp"
#include "trajudge/trajectory/poses.hpp"

namespace trajudge::evaluate {

enum class Plane : std::uint8_t { xy, xz, yz };

/// Keeps a pose once the path has run or turned this far since the last one kept.
struct MotionFilter {
  double distance = 0;  ///< m
  double angle = 0;     ///< rad
};

struct Thinning {
  std::optional<std::size_t> at_most;  ///< Poses, evenly spread by index; applied first.
  std::optional<MotionFilter> motion;
};

/// The indices of the poses that stay.
std::vector<std::size_t> thinned_indices(const PoseSeries& poses, const Thinning& thinning);

/// T ← X·T: a change of the world frame.
void transform_left(PoseSeries& poses, const Similarity& transform);

/// T ← T·X: a change of the body frame. To `propagate` it, each step of the path is followed by X,
/// so that its effect adds up.
void transform_right(PoseSeries& poses, const Pose& transform, bool propagate = false);

/// Zeroes the coordinate across the plane, and keeps only the heading within it.
void project(PoseSeries& poses, Plane plane);

void shift_time(PoseSeries& poses, double seconds);

/// All poses in one series, by time. Throws Error if one of the parts has no time.
PoseSeries merged(std::span<const PoseSeries> parts);

}  // namespace trajudge::evaluate
