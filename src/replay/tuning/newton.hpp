#pragma once

#include <span>
#include <vector>

namespace trajudge::replay {

/// Newton's method over non-negative weights, turned inside out: the caller evaluates the loss at
/// each trial(), so that several fits can share one pass over the logs.
///
/// The weights have any sum, which says how sharply the driver chooses. A weak prior holds their
/// proportions at `shares` where the data say nothing.
class NewtonFit {
 public:
  /// `shares` sum to 1.
  NewtonFit(std::vector<double> shares, std::vector<double> start);

  bool done() const { return done_; }
  const std::vector<double>& trial() const { return trial_; }

  /// Takes the sum of the logs' answers at trial(), and moves on.
  void step(std::span<const double> sums);

  /// The best so far.
  const std::vector<double>& weights() const { return weights_; }

  /// Of each weight, with the most telling other one held fixed, if cycles were independent.
  std::vector<double> standard_errors() const;

 private:
  void aim(std::span<const double> sums);
  void move();

  std::vector<double> shares_;
  std::vector<double> weights_;
  std::vector<double> trial_;
  std::vector<double> direction_;
  std::vector<double> sums_;  ///< At `weights_`; empty before the first step.
  double loss_ = 0;
  double slope_ = 0;   ///< Of the loss along `direction_`.
  double length_ = 1;  ///< The share of `direction_` that leads to `trial_`.
  int steps_ = 0;
  bool done_ = false;
};

}  // namespace trajudge::replay
