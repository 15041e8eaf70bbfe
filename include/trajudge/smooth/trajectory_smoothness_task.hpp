#pragma once

#include <Eigen/SparseCore>
#include <vector>

#include "trajudge/smooth/configuration.hpp"

namespace trajudge::smooth {

/// Penalises the finite differences of a whole trajectory. For each frame but the first, in order,
/// there is a block of one row per joint:
///
///     weight/dt^order · (difference of q − reference over the frames that end there)
///
/// Blocks that reach before frame 0 are zero, unless `history` or `hold_frames` supplies those
/// frames. With a `base_weight`, six rows for each pair of frames follow:
///
///     base_weight ⊙ Log(T_k⁻¹·T_next)/dt
class TrajectorySmoothnessTask {
 public:
  using Jacobian = Eigen::SparseMatrix<double, Eigen::RowMajor>;

  struct Options {
    int order = 1;  ///< At least 1, and less than the number of frames.
    double dt = 1;  ///< s
    /// 1×1, one row of joints, or such a row for each of the frames − order whole differences.
    FrameMatrix weight = FrameMatrix::Ones(1, 1);
    FrameMatrix reference;            ///< Frames × joints, or empty for zero.
    std::vector<double> base_weight;  ///< None, one value or six. It needs order 1.
    bool smooth_boundary = true;      ///< If false, the first and last whole difference weigh 0.
    FrameMatrix history;              ///< At least order − 1 frames that end just before frame 0.
    /// So many copies of each end frame continue the trajectory, in place of `history`. This adds
    /// up to order − 1 blocks at the end.
    int hold_frames = 0;
  };

  /// For trajectories of the same shape as `like`. Throws Error if the options do not fit it.
  TrajectorySmoothnessTask(const Trajectory& like, Options options);

  Eigen::Index rows() const { return weights_.size(); }
  Eigen::Index columns() const { return frames_ * frame_width(); }

  /// The factor on each row. 1/dt^order is not part of it.
  const Eigen::VectorXd& weights() const { return weights_; }

  // These throw Error for a `state` or vector of another shape.

  Eigen::VectorXd residual(const Trajectory& state,
                           Weighting weighting = Weighting::weighted) const;

  /// The first call builds the pattern; later ones only update the values.
  const Jacobian& jacobian(const Trajectory& state, Weighting weighting = Weighting::weighted);

  /// J·v and Jᵀ·r, without forming J.
  Eigen::VectorXd jacobian_times(const Trajectory& state, const Eigen::VectorXd& v,
                                 Weighting weighting = Weighting::weighted) const;
  Eigen::VectorXd jacobian_transposed_times(const Trajectory& state, const Eigen::VectorXd& r,
                                            Weighting weighting = Weighting::weighted) const;

 private:
  /// A block of joint rows: a sum of consecutive frames, over dt^order.
  struct Stencil {
    Eigen::Index first_frame = 0;
    std::vector<double> factors;
    Eigen::RowVectorXd from_history;
  };

  Eigen::Index frame_width() const { return joints_ + (floats_ ? 6 : 0); }
  Eigen::Index joint_column(Eigen::Index frame) const {
    return (frame + 1) * frame_width() - joints_;
  }
  Eigen::Index gaps() const { return options_.base_weight.empty() ? 0 : frames_ - 1; }
  Eigen::Index first_base_row() const { return blocks_ * joints_; }

  void check_options() const;
  void check_shape(const Trajectory& state) const;
  Stencil boundary_stencil(Eigen::Index start) const;
  void set_weights();
  Eigen::VectorXd weighted(Eigen::VectorXd rows, Weighting weighting) const;

  /// Calls `visit(block, first frame, factors)` for each block of joint rows.
  template <class Visit>
  void for_stencils(const Visit& visit) const;
  /// Calls `visit(row, column, value)` for each entry of the unweighted Jacobian, row by row.
  template <class Visit>
  void for_entries(const Trajectory& state, const Visit& visit) const;

  Options options_;
  Eigen::Index frames_;
  Eigen::Index joints_;
  bool floats_;
  Eigen::Index blocks_ = 0;
  std::vector<double> factors_;  ///< Of a whole difference.
  std::vector<Stencil> leading_;
  std::vector<Stencil> trailing_;
  Eigen::VectorXd weights_;
  Jacobian jacobian_;
};

}  // namespace trajudge::smooth
