#pragma once

#include <Eigen/Core>
#include <optional>
#include <vector>

#include "trajudge/geometry/se3.hpp"

// The states of the smoothness terms. A Jacobian has these columns for each frame: 6 for a floating
// base, perturbed as T·Exp(δ) with translation first, then one for each joint.

namespace trajudge::smooth {

/// One row for each frame.
using FrameMatrix = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

/// A robot at one moment.
struct Configuration {
  Eigen::VectorXd joints;
  std::optional<Pose> base;  ///< T_world_base, if it floats.

  Eigen::Index tangent_size() const { return joints.size() + (base ? 6 : 0); }
  Configuration perturbed(const Eigen::VectorXd& step) const;
};

struct Trajectory {
  FrameMatrix joints;
  std::vector<Pose> base;  ///< One for each frame, or none.

  Eigen::Index tangent_size() const { return joints.size() + 6 * std::ssize(base); }
  Trajectory perturbed(const Eigen::VectorXd& step) const;
};

/// Whether a term's rows are multiplied by its weights.
enum class Weighting : bool { unweighted, weighted };

}  // namespace trajudge::smooth
