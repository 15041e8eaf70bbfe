#pragma once

#include <Eigen/Core>
#include <cmath>

namespace trajudge::smooth {

/// The entry in which a Jacobian is furthest from central differences.
struct JacobianCheck {
  double error = 0;  ///< Over the largest entry, if that is above 1. NaN if any entry is.
  Eigen::Index row = 0;
  Eigen::Index column = 0;
  double given = 0;
  double numeric = 0;
};

/// Checks the `jacobian` of `residual(state)`. A State has `perturbed(step)`, as Configuration and
/// Trajectory do. A right Jacobian gives an error near 1e-9, unless a step crosses half a turn,
/// where the logarithm jumps.
template <class State, class Residual>
JacobianCheck check_jacobian(const State& state, const Residual& residual,
                             const Eigen::MatrixXd& jacobian, double step = 1e-6) {
  JacobianCheck worst;
  const double scale = jacobian.size() == 0 ? 1 : std::fmax(1, jacobian.cwiseAbs().maxCoeff());
  for (Eigen::Index column = 0; column < jacobian.cols(); ++column) {
    Eigen::VectorXd nudge = Eigen::VectorXd::Zero(jacobian.cols());
    nudge[column] = step;
    const Eigen::VectorXd ahead = residual(state.perturbed(nudge));
    nudge[column] = -step;
    const Eigen::VectorXd behind = residual(state.perturbed(nudge));
    if (ahead.size() != jacobian.rows()) return {std::nan("")};
    for (Eigen::Index row = 0; row < jacobian.rows(); ++row) {
      const double numeric = (ahead[row] - behind[row]) / (2 * step);
      const double error = std::abs(numeric - jacobian(row, column)) / scale;
      if (error > worst.error || std::isnan(error))
        worst = {error, row, column, jacobian(row, column), numeric};
    }
  }
  return worst;
}

}  // namespace trajudge::smooth
