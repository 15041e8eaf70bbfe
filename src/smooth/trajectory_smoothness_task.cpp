#include "trajudge/smooth/trajectory_smoothness_task.hpp"

#include <fmt/format.h>

#include <numeric>

#include "smooth/eigen.hpp"
#include "trajudge/base/error.hpp"
#include "trajudge/geometry/se3_batch.hpp"

namespace trajudge::smooth {
namespace {

using Eigen::Index;

/// The binomial coefficients with alternating signs, over dt^order.
std::vector<double> difference_factors(int order, double dt) {
  std::vector<double> factors{1};
  for (int p = 0; p < order; ++p) {
    factors.push_back(0);
    for (std::size_t j = factors.size(); j-- > 0;)
      factors[j] = (j > 0 ? factors[j - 1] : 0) - factors[j];
  }
  for (double& factor : factors) factor /= std::pow(dt, order);
  return factors;
}

std::vector<PoseLog> logs_of_gaps(std::span<const Pose> base, Index gaps) {
  std::vector<PoseLog> logs(static_cast<std::size_t>(gaps));
  se3_logs_between(base.first(logs.size()), base.last(logs.size()), logs);
  return logs;
}

}  // namespace

Trajectory Trajectory::perturbed(const Eigen::VectorXd& step) const {
  if (step.size() != tangent_size()) throw Error("the step does not fit the trajectory");
  const Eigen::Map<const FrameMatrix> steps(step.data(), joints.rows(),
                                            joints.cols() + (base.empty() ? 0 : 6));
  Trajectory moved{joints + steps.rightCols(joints.cols()), base};
  for (Index k = 0; k < std::ssize(base); ++k)
    moved.base[k] = base[k] * se3_exp(to_twist(steps.row(k).head<6>()));
  return moved;
}

TrajectorySmoothnessTask::TrajectorySmoothnessTask(const Trajectory& like, Options options)
    : options_(std::move(options)),
      frames_(like.joints.rows()),
      joints_(like.joints.cols()),
      floats_(!like.base.empty()) {
  check_shape(like);
  check_options();
  const Index order = options_.order;
  factors_ = difference_factors(options_.order, options_.dt);
  for (Index start = 1 - order; start < 0; ++start) leading_.push_back(boundary_stencil(start));
  for (Index i = 0; i < std::min<Index>(options_.hold_frames, order - 1); ++i) {
    trailing_.push_back(boundary_stencil(frames_ - order + i));
  }
  blocks_ = frames_ - 1 + std::ssize(trailing_);
  set_weights();
}

void TrajectorySmoothnessTask::check_options() const {
  const auto& [order, dt, weight, reference, base_weight, smooth_boundary, history, hold_frames] =
      options_;
  if (order < 1 || order >= frames_) {
    throw Error(fmt::format("the order is {}, but must be at least 1 and below the {} frames",
                            order, frames_));
  }
  if (dt <= 0 || !std::isfinite(dt)) throw Error(fmt::format("dt is {}, but must be above 0", dt));
  if (hold_frames < 0) throw Error("hold_frames is below 0");
  if (weight.size() != 1 &&
      (weight.cols() != joints_ || (weight.rows() != 1 && weight.rows() != frames_ - order))) {
    throw Error(fmt::format("weight is {}×{}, but must be 1×1, 1×{} or {}×{}", weight.rows(),
                            weight.cols(), joints_, frames_ - order, joints_));
  }
  if (reference.size() > 0 && (reference.rows() != frames_ || reference.cols() != joints_)) {
    throw Error(fmt::format("reference is {}×{}, but must be {}×{}", reference.rows(),
                            reference.cols(), frames_, joints_));
  }
  if (history.size() > 0 && hold_frames == 0 &&
      (history.rows() < order - 1 || history.cols() != joints_)) {
    throw Error(fmt::format("history is {}×{}, but order {} needs at least {} frames of {} joints",
                            history.rows(), history.cols(), order, order - 1, joints_));
  }
  if (!base_weight.empty() && (order != 1 || !floats_))
    throw Error("base_weight needs order 1 and a floating base");
}

void TrajectorySmoothnessTask::check_shape(const Trajectory& state) const {
  if (state.joints.rows() != frames_ || state.joints.cols() != joints_ ||
      std::ssize(state.base) != (floats_ ? frames_ : 0)) {
    throw Error(fmt::format("the trajectory must have {} frames of {} joints, {} a pose each",
                            frames_, joints_, floats_ ? "with" : "without"));
  }
}

auto TrajectorySmoothnessTask::boundary_stencil(Index start) const -> Stencil {
  const bool held = options_.hold_frames > 0;
  Stencil stencil{std::max<Index>(start, 0), {}, Eigen::RowVectorXd::Zero(joints_)};
  if (held ? start < -options_.hold_frames : options_.history.size() == 0) return stencil;
  stencil.factors.resize(std::min(start + options_.order + 1, frames_) - stencil.first_frame);
  for (Index j = 0; j <= options_.order; ++j) {
    const Index frame = start + j;
    if (frame < 0 && !held) {
      stencil.from_history += factors_[j] * options_.history.row(options_.history.rows() + frame);
    } else {
      stencil.factors[std::clamp<Index>(frame, 0, frames_ - 1) - stencil.first_frame] +=
          factors_[j];
    }
  }
  return stencil;
}

void TrajectorySmoothnessTask::set_weights() {
  const FrameMatrix& weight = options_.weight;
  const Index whole = frames_ - options_.order;
  weights_.resize(first_base_row() + 6 * gaps());
  for (Index block = 0; block < blocks_; ++block) {
    // Blocks that reach beyond an end weigh as much as the first whole one.
    const Index start = block - std::ssize(leading_);
    const Index row = start >= 0 && start < whole ? start : 0;
    const bool silent = !options_.smooth_boundary && (row == 0 || row == whole - 1);
    for (Index j = 0; j < joints_; ++j) {
      weights_[block * joints_ + j] = silent ? 0 : weight(row % weight.rows(), j % weight.cols());
    }
  }
  if (gaps() > 0)
    weights_.tail(6 * gaps()) =
        broadcast(options_.base_weight, 6, "base_weight").replicate(gaps(), 1);
}

Eigen::VectorXd TrajectorySmoothnessTask::weighted(Eigen::VectorXd rows,
                                                   Weighting weighting) const {
  if (weighting == Weighting::weighted) rows.array() *= weights_.array();
  return rows;
}

template <class Visit>
void TrajectorySmoothnessTask::for_stencils(const Visit& visit) const {
  Index block = 0;
  for (const Stencil& stencil : leading_) visit(block++, stencil.first_frame, stencil.factors);
  for (Index start = 0; start + options_.order < frames_; ++start) visit(block++, start, factors_);
  for (const Stencil& stencil : trailing_) visit(block++, stencil.first_frame, stencil.factors);
}

template <class Visit>
void TrajectorySmoothnessTask::for_entries(const Trajectory& state, const Visit& visit) const {
  check_shape(state);
  for_stencils([&](Index block, Index first, const std::vector<double>& factors) {
    for (Index j = 0; j < joints_; ++j) {
      for (Index i = 0; i < std::ssize(factors); ++i)
        visit(block * joints_ + j, joint_column(first + i) + j, factors[i]);
    }
  });
  const auto logs = logs_of_gaps(state.base, gaps());
  const double rate = 1 / options_.dt;
  for (Index k = 0; k < gaps(); ++k) {
    const auto left = logs[k].left().to_rows();
    const auto right = logs[k].right.to_rows();
    for (Index i = 0; i < 6; ++i) {
      const Index row = first_base_row() + 6 * k + i;
      // The rotation rows do not depend on translation.
      for (Index j = i / 3 * 3; j < 6; ++j) visit(row, k * frame_width() + j, -rate * left[i][j]);
      for (Index j = i / 3 * 3; j < 6; ++j)
        visit(row, (k + 1) * frame_width() + j, rate * right[i][j]);
    }
  }
}

Eigen::VectorXd TrajectorySmoothnessTask::residual(const Trajectory& state,
                                                   Weighting weighting) const {
  check_shape(state);
  Eigen::VectorXd residual = Eigen::VectorXd::Zero(rows());
  Eigen::Map<FrameMatrix> blocks(residual.data(), blocks_, joints_);
  for (Index block = 0; block < std::ssize(leading_); ++block)
    blocks.row(block) = leading_[block].from_history;
  for_stencils([&](Index block, Index first, const std::vector<double>& factors) {
    const bool has_reference = &factors == &factors_ && options_.reference.size() > 0;
    for (Index i = 0; i < std::ssize(factors); ++i) {
      if (has_reference) {
        blocks.row(block) +=
            factors[i] * (state.joints.row(first + i) - options_.reference.row(first + i));
      } else {
        blocks.row(block) += factors[i] * state.joints.row(first + i);
      }
    }
  });
  const auto logs = logs_of_gaps(state.base, gaps());
  for (Index k = 0; k < gaps(); ++k)
    residual.segment<6>(first_base_row() + 6 * k) = to_eigen(logs[k].twist) / options_.dt;
  return weighted(std::move(residual), weighting);
}

auto TrajectorySmoothnessTask::jacobian(const Trajectory& state, Weighting weighting)
    -> const Jacobian& {
  check_shape(state);
  if (jacobian_.rows() != rows()) {
    // The entries come row by row, so they are the compressed form as they stand.
    jacobian_.resize(rows(), columns());
    const std::span starts(jacobian_.outerIndexPtr(), static_cast<std::size_t>(rows()) + 1);
    for_entries(state, [&](Index row, Index, double) { ++starts[row + 1]; });
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    jacobian_.resizeNonZeros(starts.back());
    int* place = jacobian_.innerIndexPtr();
    for_entries(state, [&](Index, Index column, double) { *place++ = static_cast<int>(column); });
  }
  double* next = jacobian_.valuePtr();
  for_entries(state, [&](Index row, Index, double value) {
    *next++ = weighting == Weighting::weighted ? weights_[row] * value : value;
  });
  return jacobian_;
}

Eigen::VectorXd TrajectorySmoothnessTask::jacobian_times(const Trajectory& state,
                                                         const Eigen::VectorXd& v,
                                                         Weighting weighting) const {
  if (v.size() != columns())
    throw Error(fmt::format("v has {} entries, not {}", v.size(), columns()));
  Eigen::VectorXd product = Eigen::VectorXd::Zero(rows());
  for_entries(state,
              [&](Index row, Index column, double value) { product[row] += value * v[column]; });
  return weighted(std::move(product), weighting);
}

Eigen::VectorXd TrajectorySmoothnessTask::jacobian_transposed_times(const Trajectory& state,
                                                                    const Eigen::VectorXd& r,
                                                                    Weighting weighting) const {
  if (r.size() != rows()) throw Error(fmt::format("r has {} entries, not {}", r.size(), rows()));
  const Eigen::VectorXd scaled_rows = weighted(r, weighting);
  Eigen::VectorXd product = Eigen::VectorXd::Zero(columns());
  for_entries(state, [&](Index row, Index column, double value) {
    product[column] += value * scaled_rows[row];
  });
  return product;
}

}  // namespace trajudge::smooth
