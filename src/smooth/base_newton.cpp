#include "smooth/base_newton.hpp"

#include <utility>

#include "smooth/eigen.hpp"
#include "trajudge/geometry/se3_batch.hpp"

namespace trajudge::smooth {
namespace {

TwistMatrix inverse(const TwistMatrix& matrix) {
  const auto& [x, y, z] = matrix.diagonal;
  const double scale = 1 / dot(x, cross(y, z));
  const Matrix3 diagonal =
      transposed(Matrix3{scale * cross(y, z), scale * cross(z, x), scale * cross(x, y)});
  const Matrix3 corner = diagonal * matrix.corner * diagonal;
  return {diagonal, {-corner.x, -corner.y, -corner.z}};
}

/// By Gauss-Jordan steps in order, which suits matrices that are positive definite or near I.
template <int size>
Eigen::Matrix<double, size, size> inverse(Eigen::Matrix<double, size, size> matrix) {
  for (int i = 0; i < size; ++i) {
    const double per_pivot = 1 / matrix(i, i);
    Eigen::Matrix<double, size, 1> column = matrix.col(i);
    column(i) = -1;
    column *= per_pivot;
    for (int j = 0; j < size; ++j) {
      const double factor = std::exchange(matrix(i, j), 0);
      matrix.col(j) -= factor * column;
    }
    matrix.col(i) = -column;
  }
  return matrix;
}

/// The state of a frame is the step of its pose, then those of its rates below `order`. The last
/// of these twists takes a free increment on the way to the next frame.
template <int order>
class OrderNewton final : public BaseNewton {
 public:
  explicit OrderNewton(const BaseTerms& terms)
      : terms_(terms), frames_(terms.time.frames()), laws_(frames_), increments_(frames_) {}

  void factor() override {
    Square curvature = Square::Zero();
    for (std::size_t k = frames_; k-- > 0;) {
      const Stage stage = terms_.time.stage(k);
      if (k + order < frames_) eliminate(k, stage, curvature);
      if (k + 1 < frames_) {
        const Transition transition = transition_at(k, stage);
        transition.multiply(curvature);
        curvature.transposeInPlace();
        transition.multiply(curvature);
      }
      // Rounding leaves a skew part, which nothing else would damp.
      if (k % 8 == 0) curvature = (0.5 * (curvature + curvature.transpose())).eval();
      const Matrix6 jacobian = to_eigen(terms_.offsets[k].right);
      curvature.template topLeftCorner<6, 6>().noalias() +=
          jacobian.transpose() * (weight(k, stage, 0).asDiagonal() * jacobian);
      for (int p = 1; p < order; ++p) {
        curvature.diagonal().template segment<6>(6 * p) += weight(k, stage, p);
      }
    }
    const int pinned = pinned_entries();
    curvature.topRows(pinned).setZero();
    curvature.leftCols(pinned).setZero();
    curvature.diagonal().head(pinned).setOnes();
    first_inverse_ = inverse<size>(curvature);
  }

  void solve(std::span<Twist> steps) override {
    StateVector slope = StateVector::Zero();
    for (std::size_t k = frames_; k-- > 0;) {
      const Stage stage = terms_.time.stage(k);
      if (k + order < frames_) pull_increment(k, stage, slope);
      if (k + 1 < frames_) pull_back(k, stage, slope);
      const PoseLog& offset = terms_.offsets[k];
      const Vector6 force = weight(k, stage, 0).cwiseProduct(to_eigen(offset.twist));
      slope.template head<6>() += to_eigen(transposed_times(offset.right, to_twist(force)));
      for (int p = 1; p < order; ++p) slope.template segment<6>(6 * p) += rate_slope(k, stage, p);
    }
    slope.head(pinned_entries()).setZero();
    StateVector state = -first_inverse_.lazyProduct(slope);
    for (std::size_t k = 0; k < frames_; ++k) {
      steps[k] = terms_.pins.holds(k, frames_) ? Twist() : to_twist(state.template head<6>());
      if (k + 1 < frames_) advance(k, terms_.time.stage(k), state);
    }
  }

 private:
  static constexpr int size = 6 * order;
  using StateVector = Eigen::Matrix<double, size, 1>;
  using Square = Eigen::Matrix<double, size, size>;
  /// The increment is lower by gainᵀ times the state that the next frame would have without it.
  using GainMatrix = Eigen::Matrix<double, size, 6>;

  /// Single precision halves the memory, and changes only how fast the steps converge.
  struct Law {
    Eigen::Matrix<float, size, 6> gain;
    Eigen::Matrix<float, 6, 6> per_pivot;  ///< Over `scale`, which may be beyond a float's range.
    double scale;
  };

  /// The matrix A that takes a state to the next frame.
  struct Transition {
    Matrix6 from_pose;
    Matrix6 from_velocity;
    double from_acceleration;

    /// rows ← rows·A
    template <int count>
    void multiply(Eigen::Matrix<double, count, size>& rows) const {
      const Eigen::Matrix<double, count, 6> pose = rows.template leftCols<6>();
      if constexpr (order > 2) {
        rows.template rightCols<6>() += from_acceleration * rows.template middleCols<6>(6);
      }
      if constexpr (order > 1) rows.template middleCols<6>(6) += pose.lazyProduct(from_velocity);
      rows.template leftCols<6>() = pose.lazyProduct(from_pose);
    }
  };

  static Twist transposed_times(const TwistMatrix& matrix, const Twist& v) {
    const Matrix3 diagonal = transposed(matrix.diagonal);
    return {diagonal * v.translation,
            transposed(matrix.corner) * v.translation + diagonal * v.rotation};
  }

  int pinned_entries() const {
    return 6 * static_cast<int>(std::min<std::size_t>(terms_.pins.start, order));
  }
  bool reaches_pin(std::size_t k) const { return terms_.pins.holds(k + order, frames_); }

  Vector6 weight(std::size_t k, const Stage& stage, int level) const {
    return (level == 0 ? terms_.trust[k] : stage.share[level]) * to_eigen(terms_.penalty[level]);
  }

  Vector6 rate_slope(std::size_t k, const Stage& stage, int level) const {
    return weight(k, stage, level).cwiseProduct(to_eigen(terms_.rates[k][level - 1]));
  }

  // The velocity of a gap changes by (right·δ_next − left·δ)/span, which gives δ_next.
  Transition transition_at(std::size_t k, const Stage& stage) const {
    const Matrix6 undo = to_eigen(inverse(terms_.gaps[k].right));
    return {undo * to_eigen(terms_.gaps[k].left()), stage.span[0] * undo, stage.span[1]};
  }

  /// slope ← Aᵀ·slope
  void pull_back(std::size_t k, const Stage& stage, StateVector& slope) const {
    const PoseLog& gap = terms_.gaps[k];
    const Twist pulled = transposed_times(inverse(gap.right), to_twist(slope.template head<6>()));
    if constexpr (order > 2)
      slope.template tail<6>() += stage.span[1] * slope.template segment<6>(6);
    if constexpr (order > 1) slope.template segment<6>(6) += stage.span[0] * to_eigen(pulled);
    slope.template head<6>() = to_eigen(transposed_times(gap.left(), pulled));
  }

  void advance(std::size_t k, const Stage& stage, StateVector& state) const {
    const PoseLog& gap = terms_.gaps[k];
    Vector6 change = to_eigen(gap.left() * to_twist(state.template head<6>()));
    if constexpr (order > 1) change += stage.span[0] * state.template segment<6>(6);
    if constexpr (order > 2)
      state.template segment<6>(6) += stage.span[1] * state.template tail<6>();
    state.template head<6>() = to_eigen(inverse(gap.right) * to_twist(change));
    if (k + order < frames_) {
      const Vector6 feedback = gain_at(k).transpose().lazyProduct(state);
      state.template tail<6>() += increments_[k] - feedback;
    }
  }

  /// The increment of frame k decides the pose of frame k + order, so a pin there dictates it.
  GainMatrix pinning_gain(std::size_t k) const {
    Eigen::Matrix<double, 6, size> pose = Eigen::Matrix<double, 6, size>::Identity();
    for (std::size_t i = k + order - 1; i > k; --i) {
      transition_at(i, terms_.time.stage(i)).multiply(pose);
    }
    return inverse<6>(pose.template rightCols<6>()).lazyProduct(pose).transpose();
  }

  GainMatrix gain_at(std::size_t k) const {
    return reaches_pin(k) ? pinning_gain(k) : GainMatrix(laws_[k].gain.template cast<double>());
  }

  void eliminate(std::size_t k, const Stage& stage, Square& curvature) {
    const Vector6 rate_weight = weight(k, stage, order) / std::pow(stage.span[order - 1], 2);
    const GainMatrix coupling = curvature.template rightCols<6>();
    Matrix6 pivot = coupling.template bottomRows<6>();
    if constexpr (order == 1) {
      const Matrix6 jacobian = to_eigen(terms_.gaps[k].right);
      pivot.noalias() += jacobian.transpose() * (rate_weight.asDiagonal() * jacobian);
    } else {
      pivot.diagonal() += rate_weight;
    }
    GainMatrix gain;
    if (reaches_pin(k)) {
      gain = pinning_gain(k);
      const GainMatrix excess = gain.lazyProduct(pivot) - coupling;
      curvature += excess.lazyProduct(gain.transpose());
    } else {
      const Matrix6 per_pivot = inverse<6>(pivot);
      gain = coupling.lazyProduct(per_pivot);
      const double scale = per_pivot.trace();
      laws_[k] = {gain.template cast<float>(), (per_pivot * (1 / scale)).cast<float>(), scale};
    }
    curvature -= gain.lazyProduct(coupling.transpose());
  }

  void pull_increment(std::size_t k, const Stage& stage, StateVector& slope) {
    Vector6 push = rate_slope(k, stage, order) / stage.span[order - 1];
    if constexpr (order == 1)
      push = to_eigen(transposed_times(terms_.gaps[k].right, to_twist(push)));
    push += slope.template tail<6>();
    slope -= gain_at(k).lazyProduct(push);
    increments_[k].setZero();
    if (!reaches_pin(k)) {
      const Matrix6 per_pivot = laws_[k].per_pivot.template cast<double>();
      increments_[k] = -laws_[k].scale * (per_pivot * push);
    }
  }

  const BaseTerms& terms_;
  std::size_t frames_;
  std::vector<Law> laws_;
  std::vector<Vector6> increments_;  ///< The best ones if the state is zero.
  Square first_inverse_;
};

}  // namespace

double BaseTerms::evaluate(std::span<const Pose> poses) {
  const std::size_t frames = poses.size();
  offsets.resize(frames);
  gaps.resize(frames - 1);
  rates.resize(frames);
  se3_logs_between(targets, poses, offsets);
  se3_logs_between(poses.first(frames - 1), poses.subspan(1), gaps);
  Vector6 squares = Vector6::Zero();
  for (std::size_t k = frames; k-- > 0;) {
    const Stage stage = time.stage(k);
    squares += trust[k] * to_eigen(penalty[0]).cwiseProduct(to_eigen(offsets[k].twist).cwiseAbs2());
    for (std::size_t p = 0; p < order && k + p + 1 < frames; ++p) {
      const Vector6 change =
          p == 0 ? to_eigen(gaps[k].twist)
                 : Vector6(to_eigen(rates[k + 1][p - 1]) - to_eigen(rates[k][p - 1]));
      Eigen::Map<Vector6> rate(rates[k][p].data());
      rate = change * (1 / stage.span[p]);
      squares += stage.span[p] * to_eigen(penalty[p + 1]).cwiseProduct(rate.cwiseAbs2());
    }
  }
  return squares.sum() / 2;
}

std::unique_ptr<BaseNewton> BaseNewton::make(const BaseTerms& terms) {
  if (terms.order == 1) return std::make_unique<OrderNewton<1>>(terms);
  if (terms.order == 2) return std::make_unique<OrderNewton<2>>(terms);
  return std::make_unique<OrderNewton<3>>(terms);
}

}  // namespace trajudge::smooth
