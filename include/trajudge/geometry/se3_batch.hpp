#pragma once

#include <span>

#include "trajudge/geometry/se3.hpp"

// The formulas of se3.hpp, on several poses at a time. The spans of a call are of one length.

namespace trajudge {

/// logs[i] = se3_log_with_jacobian(poses[i])
void se3_logs(std::span<const Pose> poses, std::span<PoseLog> logs);

/// logs[i] = se3_log_with_jacobian(between(from[i], to[i]))
void se3_logs_between(std::span<const Pose> from, std::span<const Pose> to,
                      std::span<PoseLog> logs);

/// moved[i] = poses[i]·Exp(scale·steps[i]), normalised. A step may turn by up to 70,000 rad.
void se3_perturb(std::span<const Pose> poses, std::span<const Twist> steps, double scale,
                 std::span<Pose> moved);

}  // namespace trajudge
