#pragma once

#include <cstdint>

#include "trajudge/base/warnings.hpp"
#include "trajudge/trajectory/poses.hpp"

namespace trajudge::evaluate {

enum class SyncMethod : std::uint8_t { nearest_time, interpolation };

struct AssociationOptions {
  double max_difference = 0.01;  ///< s
  double offset = 0;             ///< s; a reference stamp is the estimate's stamp plus this.
  SyncMethod method = SyncMethod::nearest_time;
};

/// Leaves in both series only the poses that belong together, index by index.
///
/// Each pose of the shorter series (the estimate, if they are equally long) takes the nearest in
/// time of the other, or the other's pose interpolated at its time. Series without time are paired
/// by frame. Throws Error, saying why, if nothing can be paired.
void associate(PoseSeries& reference, PoseSeries& estimate, const AssociationOptions& options,
               Warnings& warnings);

/// The offset at which the two series move and turn most alike. It needs no alignment and no
/// common scale. Throws Error if the motion does not show it.
double estimate_clock_offset(const PoseSeries& reference, const PoseSeries& estimate);

}  // namespace trajudge::evaluate
