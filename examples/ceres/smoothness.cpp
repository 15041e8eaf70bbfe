// Both smoothness terms in one Ceres problem: a short plan for a floating robot follows targets,
// is smooth, and starts near the configuration that the robot has now.
#include <ceres/cost_function.h>
#include <ceres/normal_prior.h>
#include <ceres/problem.h>
#include <ceres/solver.h>

#include <Eigen/LU>
#include <cstdio>
#include <functional>

#include "trajudge/smooth/smoothness_task.hpp"
#include "trajudge/smooth/trajectory_smoothness_task.hpp"

namespace {

using namespace trajudge;
using smooth::FrameMatrix;
using smooth::Trajectory;

constexpr Eigen::Index frames = 12;
constexpr Eigen::Index joints = 2;
constexpr Eigen::Index frame_width = 6 + joints;

/// Ceres's parameters are a step from `start`. A Jacobian at start·Exp(step) is by a perturbation
/// there, so its base columns are multiplied by the Jacobian of Exp, the inverse of that of Log.
class TermCost final : public ceres::CostFunction {
 public:
  /// Returns the residual, and fills the Jacobian of a term that starts at frame 0.
  using Term = std::function<Eigen::VectorXd(const Trajectory&, FrameMatrix& jacobian)>;

  TermCost(Trajectory start, Eigen::Index rows, Term term)
      : start_(std::move(start)), term_(std::move(term)) {
    set_num_residuals(static_cast<int>(rows));
    mutable_parameter_block_sizes()->push_back(static_cast<int>(start_.tangent_size()));
  }

  bool Evaluate(const double* const* parameters, double* residuals,
                double** jacobians) const override {
    const Trajectory state =
        start_.perturbed(Eigen::Map<const Eigen::VectorXd>(parameters[0], start_.tangent_size()));
    FrameMatrix jacobian;
    Eigen::Map<Eigen::VectorXd>(residuals, num_residuals()) = term_(state, jacobian);
    if (jacobians == nullptr || jacobians[0] == nullptr) return true;
    for (Eigen::Index k = 0; k * frame_width < jacobian.cols(); ++k) {
      const auto rows =
          se3_log_with_jacobian(between(start_.base[k], state.base[k])).right.to_rows();
      const Eigen::Matrix<double, 6, 6, Eigen::RowMajor> log_jacobian(rows[0].data());
      jacobian.middleCols<6>(k * frame_width) *= log_jacobian.inverse();
    }
    Eigen::Map<FrameMatrix> all(jacobians[0], num_residuals(), start_.tangent_size());
    all.setZero();
    all.leftCols(jacobian.cols()) = jacobian;
    return true;
  }

 private:
  Trajectory start_;
  Term term_;
};

}  // namespace

int main() {
  Trajectory targets{FrameMatrix::Random(frames, joints)};
  for (int k = 0; k < frames; ++k) {
    targets.base.push_back(se3_exp(Twist{{0.1 * k, 0.05 * (k % 2), 0}, {0, 0, 0.2 * k}}));
  }
  smooth::TrajectorySmoothnessTask whole(targets, {.dt = 0.5, .base_weight = {1}});
  smooth::SmoothnessTask first({.weight = {10}});
  first.set_previous({Eigen::VectorXd::Zero(joints), Pose()});

  Eigen::VectorXd step = Eigen::VectorXd::Zero(targets.tangent_size());
  ceres::Problem problem;
  const auto add = [&](Eigen::Index rows, const TermCost::Term& term) {
    problem.AddResidualBlock(new TermCost(targets, rows, term), nullptr, step.data());
  };
  add(whole.rows(), [&](const Trajectory& state, FrameMatrix& jacobian) {
    jacobian = whole.jacobian(state);
    return whole.residual(state);
  });
  add(first.rows(), [&](const Trajectory& state, FrameMatrix& jacobian) {
    const smooth::Configuration start{state.joints.row(0), state.base[0]};
    jacobian = first.jacobian(start);
    return first.residual(start);
  });
  // The step itself is the distance from the targets.
  problem.AddResidualBlock(
      new ceres::NormalPrior(ceres::Matrix::Identity(step.size(), step.size()), step), nullptr,
      step.data());

  ceres::Solver::Options options;
  options.linear_solver_type = ceres::DENSE_QR;
  ceres::Solver::Summary summary;
  ceres::Solve(options, &problem, &summary);
  std::puts(summary.BriefReport().c_str());
  return summary.termination_type == ceres::CONVERGENCE && summary.final_cost < summary.initial_cost
             ? 0
             : 1;
}
