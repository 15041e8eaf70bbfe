#include "trajudge/smooth/smoothness_task.hpp"

#include <fmt/format.h>

#include "smooth/eigen.hpp"
#include "trajudge/base/error.hpp"

namespace trajudge::smooth {

Eigen::VectorXd broadcast(std::span<const double> values, Eigen::Index count,
                          std::string_view name) {
  if (values.size() == 1) return Eigen::VectorXd::Constant(count, values.front());
  if (std::ssize(values) != count) {
    throw Error(fmt::format("{} has {} values, but needs 1 or {}", name, values.size(), count));
  }
  return Eigen::Map<const Eigen::VectorXd>(values.data(), count);
}

Configuration Configuration::perturbed(const Eigen::VectorXd& step) const {
  if (step.size() != tangent_size()) throw Error("the step does not fit the configuration");
  Configuration moved{joints + step.tail(joints.size())};
  if (base) moved.base = *base * se3_exp(to_twist(step.head<6>()));
  return moved;
}

void SmoothnessTask::set_previous(Configuration previous) {
  const Eigen::Index joints = previous.joints.size();
  Eigen::VectorXd weights(previous.tangent_size());
  weights.head(joints) = broadcast(options_.weight, joints, "weight");
  if (previous.base) {
    const auto first_weight = std::span(options_.weight).first(options_.weight.empty() ? 0 : 1);
    weights.tail<6>() = broadcast(
        options_.base_weight.empty() ? first_weight : options_.base_weight, 6, "base_weight");
  }
  if (++frames_solved_ < options_.warmup_frames) {
    weights *= static_cast<double>(frames_solved_) / static_cast<double>(options_.warmup_frames);
  }
  weights_ = std::move(weights);
  previous_ = std::move(previous);
}

void SmoothnessTask::reset() { *this = SmoothnessTask(std::move(options_)); }

void SmoothnessTask::check_shape(const Configuration& state) const {
  if (state.joints.size() != previous_->joints.size() || (previous_->base && !state.base)) {
    throw Error("the configuration has other joints than the previous one, or lacks its base");
  }
}

Eigen::VectorXd SmoothnessTask::residual(const Configuration& state, Weighting weighting) const {
  Eigen::VectorXd residual(rows());
  if (!previous_) return residual;
  check_shape(state);
  residual.head(state.joints.size()) = state.joints - previous_->joints;
  if (previous_->base)
    residual.tail<6>() = to_eigen(se3_log(*state.base * inverse(*previous_->base)));
  if (weighting == Weighting::weighted) residual.array() *= weights_.array();
  return residual;
}

Eigen::MatrixXd SmoothnessTask::jacobian(const Configuration& state, Weighting weighting) const {
  Eigen::MatrixXd jacobian = Eigen::MatrixXd::Zero(rows(), state.tangent_size());
  if (!previous_) return jacobian;
  check_shape(state);
  jacobian.topRightCorner(state.joints.size(), state.joints.size()).setIdentity();
  if (const auto& before = previous_->base) {
    const PoseLog log = se3_log_with_jacobian(*state.base * inverse(*before));
    jacobian.bottomLeftCorner<6, 6>() = to_eigen(log.right) * to_eigen(adjoint(*before));
  }
  if (weighting == Weighting::weighted) jacobian.array().colwise() *= weights_.array();
  return jacobian;
}

}  // namespace trajudge::smooth
