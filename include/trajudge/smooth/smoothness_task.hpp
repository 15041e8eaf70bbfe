#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "trajudge/smooth/configuration.hpp"

namespace trajudge::smooth {

/// Keeps a configuration near the previous one. Its rows are
///
///     weight ⊙ (q − q_previous),   then   base_weight ⊙ Log(T·T_previous⁻¹)
///
/// The base rows exist if the previous configuration floats. They are in world axes, so they
/// depend on the origin. Without a previous configuration there are no rows.
class SmoothnessTask {
 public:
  struct Options {
    std::vector<double> weight{1};    ///< One value, or one for each joint.
    std::vector<double> base_weight;  ///< One value or six; if empty, the first of `weight`.
    std::size_t warmup_frames = 0;    ///< Weights grow from 0 over this many solved frames.
  };

  SmoothnessTask() = default;
  explicit SmoothnessTask(Options options) : options_(std::move(options)) {}

  /// Also counts one frame as solved. Throws Error if the weights do not fit.
  void set_previous(Configuration previous);

  /// Forgets the previous configuration, and starts the warm-up again.
  void reset();

  Eigen::Index rows() const { return weights_.size(); }

  /// The factor on each row.
  const Eigen::VectorXd& weights() const { return weights_; }

  /// They throw Error if `state` is not of the previous one's shape.
  Eigen::VectorXd residual(const Configuration& state,
                           Weighting weighting = Weighting::weighted) const;
  Eigen::MatrixXd jacobian(const Configuration& state,
                           Weighting weighting = Weighting::weighted) const;

 private:
  void check_shape(const Configuration& state) const;

  Options options_;
  std::optional<Configuration> previous_;
  std::size_t frames_solved_ = 0;
  Eigen::VectorXd weights_;
};

}  // namespace trajudge::smooth
