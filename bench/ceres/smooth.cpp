// Ceres's side of smooth.py, with analytic Jacobians. It prints the time of the solve alone in µs.
// usage: bench_ceres_smooth joints|base1|base3 IN.npy OUT.npy
#include <ceres/cost_function.h>
#include <ceres/manifold.h>
#include <ceres/problem.h>
#include <ceres/solver.h>
#include <fmt/format.h>

#include "support/motions.hpp"
#include "support/timing.hpp"
#include "trajudge/smooth/options.hpp"

namespace {

using namespace trajudge;
using Factors = std::vector<double>;

Pose pose_at(const double* v) { return {{v[0], v[1], v[2]}, {v[3], v[4], v[5], v[6]}}; }

/// Costs give their Jacobians by the twist, in the first six of seven columns.
class PoseManifold final : public ceres::Manifold {
 public:
  int AmbientSize() const override { return 7; }
  int TangentSize() const override { return 6; }
  bool Plus(const double* x, const double* d, double* moved) const override {
    const auto [p, q] = pose_at(x) * se3_exp(Twist{{d[0], d[1], d[2]}, {d[3], d[4], d[5]}});
    std::ranges::copy(std::array{p.x, p.y, p.z, q.x, q.y, q.z, q.w}, moved);
    return true;
  }
  bool PlusJacobian(const double*, double* jacobian) const override {
    for (int i = 0; i < 42; ++i) jacobian[i] = i / 6 == i % 6 ? 1 : 0;
    return true;
  }
  bool Minus(const double*, const double*, double*) const override { return false; }
  bool MinusJacobian(const double*, double*) const override { return false; }
};

/// A sum of the twists between neighbouring poses. A `target` stands before the first pose.
class TwistCost final : public ceres::CostFunction {
 public:
  TwistCost(Factors factors, const Pose* target) : factors_(std::move(factors)), target_(target) {
    set_num_residuals(6);
    mutable_parameter_block_sizes()->assign(target == nullptr ? factors_.size() + 1 : 1, 7);
  }

  bool Evaluate(const double* const* x, double* residuals, double** jacobians) const override {
    std::fill_n(residuals, 6, 0);
    for (std::size_t i = 0; jacobians != nullptr && i < parameter_block_sizes().size(); ++i)
      std::fill_n(jacobians[i], 42, 0);
    for (std::size_t i = 0; i < factors_.size(); ++i) {
      const std::size_t to = target_ == nullptr ? i + 1 : 0;
      const PoseLog log = se3_log_with_jacobian(
          between(target_ == nullptr ? pose_at(x[i]) : *target_, pose_at(x[to])));
      for (int row = 0; row < 6; ++row) residuals[row] += factors_[i] * log.twist.to_array()[row];
      if (jacobians == nullptr) continue;
      add(factors_[i], log.right, jacobians[to]);
      if (target_ == nullptr) add(-factors_[i], log.left(), jacobians[i]);
    }
    return true;
  }

 private:
  static void add(double factor, const TwistMatrix& matrix, double* jacobian) {
    const auto rows = matrix.to_rows();
    for (int i = 0; i < 36; ++i) jacobian[i / 6 * 7 + i % 6] += factor * rows[i / 6][i % 6];
  }

  Factors factors_;
  const Pose* target_;
};

/// A sum of the values of one joint, less a target.
class JointCost final : public ceres::CostFunction {
 public:
  JointCost(Factors factors, double target) : factors_(std::move(factors)), target_(target) {
    set_num_residuals(1);
    mutable_parameter_block_sizes()->assign(factors_.size(), 1);
  }

  bool Evaluate(const double* const* x, double* residual, double** jacobians) const override {
    *residual = -target_;
    for (std::size_t i = 0; i < factors_.size(); ++i) {
      *residual += factors_[i] * *x[i];
      if (jacobians != nullptr) *jacobians[i] = factors_[i];
    }
    return true;
  }

 private:
  Factors factors_;
  double target_;
};

}  // namespace

int main(int count, char** words) try {
  if (count != 4) return 2;
  const std::string_view name = words[1];
  const smooth::Motion input = bench::read_motion(words[2], name != "joints");
  smooth::Motion motion = input;
  const std::size_t order = name == "base1" ? 1 : 3;
  const double step = input.t[1] - input.t[0];
  const double w = smooth::weights_for_cutoff(bench::cutoff_hz, order, step).derivative[order - 1] /
                   std::pow(step, order);

  ceres::Problem problem;
  const std::size_t width = input.view().joint_count();
  for (std::size_t i = 0; i < input.joints.size(); ++i) {
    double* x = &motion.joints[i];
    problem.AddResidualBlock(new JointCost({1}, *x), nullptr, x);
    if (i < 3 * width) continue;
    problem.AddResidualBlock(new JointCost({-w, 3 * w, -3 * w, w}, 0), nullptr, x - 3 * width,
                             x - 2 * width, x - width, x);
  }
  std::vector<double*> poses;
  for (std::size_t k = 0; k < input.base.size(); ++k) {
    poses.push_back(reinterpret_cast<double*>(&motion.base[k]));
    problem.AddParameterBlock(poses[k], 7, new PoseManifold);
    problem.AddResidualBlock(new TwistCost({1}, &input.base[k]), nullptr, poses[k]);
    if (k < order) continue;
    problem.AddResidualBlock(
        new TwistCost(order == 1 ? Factors{w} : Factors{w, -2 * w, w}, nullptr), nullptr,
        &poses[k - order], static_cast<int>(order + 1));
  }

  ceres::Solver::Options options;
  options.linear_solver_type = ceres::SPARSE_NORMAL_CHOLESKY;
  options.initial_trust_region_radius = 1e16;
  options.function_tolerance = 1e-12;
  options.parameter_tolerance = 1e-12;
  ceres::Solver::Summary summary;
  fmt::print("{}\n", bench::time_us([&] { ceres::Solve(options, &problem, &summary); }));
  bench::write_motion(words[3], motion.view());
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
