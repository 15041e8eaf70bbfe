#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "trajudge/base/warnings.hpp"
#include "trajudge/trajectory/poses.hpp"

namespace trajudge::evaluate {

/// Maps a position p to scale·R·p + t, and an orientation Q to R·Q.
struct Similarity {
  Pose motion;
  double scale = 1;

  Similarity inverted() const;

  /// [sR t; 0 1], row by row.
  std::array<double, 16> matrix() const;
};

enum class AlignMethod : std::uint8_t {
  none,
  rigid,   ///< The rotation and translation of least squared distance (Umeyama).
  yaw,     ///< The same, turning only about z: for estimates that know where up is.
  origin,  ///< Puts the first poses on each other.
};

struct AlignmentOptions {
  AlignMethod method = AlignMethod::none;
  bool correct_scale = false;
  std::optional<std::size_t> poses;  ///< Fit only this many, from the start.
};

/// What carries `moving` onto `fixed`, two associated series. Where the positions leave the
/// rotation open, the orientations settle it. Warns of a fit that is probably nonsense.
Similarity fit_alignment(const PoseSeries& fixed, const PoseSeries& moving,
                         const AlignmentOptions& options, Warnings& warnings);

}  // namespace trajudge::evaluate
