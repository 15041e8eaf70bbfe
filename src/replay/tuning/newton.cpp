#include "replay/tuning/newton.hpp"

#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace trajudge::replay {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

constexpr int max_steps = 100;
constexpr double tolerance = 1e-9;            // Of the loss.
constexpr double sufficient_decrease = 1e-4;  // Armijo's.

// The prior is Σ (w − share·Σw)²/share + pull_on_sum·(Σw)², times half its strength. The second
// term keeps the weights finite for a driver who never errs.
constexpr double prior_strength = 1e-7;
constexpr double pull_on_sum = 1e-4;
constexpr double least_share = 1e-3;

VectorXd vector_of(std::span<const double> values) {
  return VectorXd::Map(values.data(), std::ssize(values));
}

MatrixXd prior_of(std::span<const double> shares) {
  const Index size = std::ssize(shares);
  MatrixXd prior = MatrixXd::Constant(size, size, pull_on_sum);
  for (Index m = 0; m < size; ++m) {
    VectorXd departure = VectorXd::Constant(size, -shares[m]);
    departure[m] += 1;
    prior += departure.lazyProduct(departure.transpose()) / std::max(shares[m], least_share);
  }
  return prior_strength * prior;
}

MatrixXd hessian_of(std::span<const double> sums, Index size) {
  return MatrixXd::Map(&sums[1 + size], size, size).selfadjointView<Eigen::Upper>();
}

/// Makes a solve with `matrix` leave that unknown out.
void hold(MatrixXd& matrix, Index index) {
  matrix.row(index).setZero();
  matrix.col(index).setZero();
  matrix(index, index) = 1;
}

VectorXd solve(const MatrixXd& matrix, const VectorXd& right) { return matrix.ldlt().solve(right); }

}  // namespace

NewtonFit::NewtonFit(std::vector<double> shares, std::vector<double> start)
    : shares_(std::move(shares)), weights_(std::move(start)), trial_(weights_) {}

void NewtonFit::step(std::span<const double> sums) {
  const VectorXd trial = vector_of(trial_);
  const double loss = sums[0] + trial.dot(prior_of(shares_).lazyProduct(trial)) / 2;
  if (sums_.empty() || loss <= loss_ + sufficient_decrease * length_ * slope_) {
    weights_ = trial_;
    loss_ = loss;
    sums_.assign(sums.begin(), sums.end());
    aim(sums);
  } else {
    // The least of the parabola through both losses, within bounds.
    const double excess = loss - loss_ - length_ * slope_;
    length_ *= std::clamp(-length_ * slope_ / (2 * excess), 0.01, 0.5);
  }
  done_ = ++steps_ == max_steps || !(-slope_ > tolerance * (1 + loss_));
  move();
}

void NewtonFit::aim(std::span<const double> sums) {
  const Index size = std::ssize(weights_);
  const MatrixXd prior = prior_of(shares_);
  VectorXd downhill = -vector_of(sums.subspan(1, size)) - prior.lazyProduct(vector_of(weights_));
  MatrixXd hessian = hessian_of(sums, size) + prior;
  const auto hold_at_zero = [&](const VectorXd& way) {
    bool any = false;
    for (Index m = 0; m < size; ++m) {
      if (weights_[m] > 0 || !(way[m] < 0)) continue;
      hold(hessian, m);
      downhill[m] = 0;
      any = true;
    }
    return any;
  };
  hold_at_zero(downhill);
  VectorXd direction = solve(hessian, downhill);
  while (hold_at_zero(direction)) direction = solve(hessian, downhill);

  direction_.assign(direction.begin(), direction.end());
  slope_ = -downhill.dot(direction);
  length_ = 1;
  for (Index m = 0; m < size; ++m) {
    if (direction[m] < 0) length_ = std::min(length_, weights_[m] / -direction[m]);
  }
}

void NewtonFit::move() {
  for (std::size_t m = 0; m < weights_.size(); ++m) {
    const double moved = weights_[m] + length_ * direction_[m];
    // A step that ends at the bound must reach it exactly.
    trial_[m] = moved > 1e-12 * weights_[m] ? moved : 0;
  }
}

std::vector<double> NewtonFit::standard_errors() const {
  const Index size = std::ssize(weights_);
  MatrixXd hessian = hessian_of(sums_, size);
  const VectorXd influence = hessian.diagonal().cwiseProduct(vector_of(weights_).cwiseAbs2());
  // Only proportions matter, so each is measured against the most telling of the others.
  std::vector<double> errors;
  hessian.diagonal().array() = hessian.diagonal().array() * (1 + 1e-10) + 1e-30;
  for (Index m = 0; m < size; ++m) {
    VectorXd others = influence;
    others[m] = -1;
    MatrixXd free = hessian;
    hold(free, std::ranges::max_element(others) - others.begin());
    errors.push_back(std::sqrt(std::abs(solve(free, VectorXd::Unit(size, m))[m])));
  }
  return errors;
}

}  // namespace trajudge::replay
