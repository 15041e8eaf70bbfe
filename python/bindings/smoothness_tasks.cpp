// The residuals and Jacobians that users put into their own solvers.
#include "large_buffers.hpp"
#include "support.hpp"
#include "trajudge/smooth/smoothness_task.hpp"
#include "trajudge/smooth/trajectory_smoothness_task.hpp"

namespace trajudge::python {
namespace {

using smooth::FrameMatrix;
using smooth::SmoothnessTask;
using smooth::TrajectorySmoothnessTask;
using smooth::Weighting;

Eigen::VectorXd vector_of(const Array& array) {
  return Eigen::Map<const Eigen::VectorXd>(array.data(), static_cast<Eigen::Index>(array.size()));
}

FrameMatrix matrix_of(const Array& array) {
  if (!array.is_valid()) return {};
  return Eigen::Map<const FrameMatrix>(array.data(), static_cast<Eigen::Index>(array.shape(0)),
                                       static_cast<Eigen::Index>(array.shape(1)));
}

template <class Number>
nb::object copied(const Number* first, Eigen::Index count) {
  std::vector<Number> numbers;
  reserve_large(numbers, static_cast<std::size_t>(count));
  numbers.assign(first, first + count);
  return to_numpy(std::move(numbers));
}

nb::object copied(const Eigen::VectorXd& vector) { return copied(vector.data(), vector.size()); }

/// The arguments of SciPy's csr_matrix.
nb::tuple to_csr(const TrajectorySmoothnessTask::Jacobian& matrix) {
  return nb::make_tuple(nb::make_tuple(copied(matrix.valuePtr(), matrix.nonZeros()),
                                       copied(matrix.innerIndexPtr(), matrix.nonZeros()),
                                       copied(matrix.outerIndexPtr(), matrix.rows() + 1)),
                        nb::make_tuple(matrix.rows(), matrix.cols()));
}

/// `base` has a row for each frame, or none.
smooth::Trajectory trajectory_of(const Array& joints, const Array& base) {
  smooth::Trajectory trajectory{matrix_of(joints), rows_of<Pose>(base)};
  for (Pose& pose : trajectory.base) pose.rotation = normalized(pose.rotation);
  return trajectory;
}

smooth::Configuration configuration_of(const Array& joints, const Array& base) {
  smooth::Configuration configuration{vector_of(joints)};
  if (base.size() > 0) {
    const auto pose = row_of<Pose>(base);
    configuration.base = {pose.translation, normalized(pose.rotation)};
  }
  return configuration;
}

void bind_frame_task(nb::module_& module) {
  nb::class_<SmoothnessTask>(module, "SmoothnessTask")
      .def("__init__",
           [](SmoothnessTask* task, const Array& weight, const Array& base_weight,
              std::size_t warmup) {
             new (task)
                 SmoothnessTask({rows_of<double>(weight), rows_of<double>(base_weight), warmup});
           })
      .def("set_previous",
           [](SmoothnessTask& task, const Array& joints, const Array& base) {
             task.set_previous(configuration_of(joints, base));
           })
      .def("reset", &SmoothnessTask::reset)
      .def("weights", [](const SmoothnessTask& task) { return copied(task.weights()); })
      .def("residual",
           [](const SmoothnessTask& task, const Array& joints, const Array& base, bool weighted) {
             return copied(task.residual(configuration_of(joints, base), Weighting{weighted}));
           })
      .def("jacobian",
           [](const SmoothnessTask& task, const Array& joints, const Array& base, bool weighted) {
             const Eigen::MatrixXd rows =
                 task.jacobian(configuration_of(joints, base), Weighting{weighted});
             return to_csr(rows.sparseView());
           });
}

void make_trajectory_task(TrajectorySmoothnessTask* task, const Array& joints, const Array& base,
                          const nb::dict& given) {
  new (task)
      TrajectorySmoothnessTask(trajectory_of(joints, base),
                               {.order = option<int>(given, "order"),
                                .dt = option<double>(given, "dt"),
                                .weight = matrix_of(option<Array>(given, "weight")),
                                .reference = matrix_of(option<Array>(given, "reference")),
                                .base_weight = rows_of<double>(option<Array>(given, "base_weight")),
                                .smooth_boundary = option<bool>(given, "smooth_boundary"),
                                .history = matrix_of(option<Array>(given, "history")),
                                .hold_frames = option<int>(given, "hold_frames")});
}

nb::object trajectory_residual(const TrajectorySmoothnessTask& task, const Array& joints,
                               const Array& base, bool weighted) {
  Eigen::VectorXd residual;
  without_gil(
      [&](Call&) { residual = task.residual(trajectory_of(joints, base), Weighting{weighted}); });
  return copied(residual);
}

nb::tuple trajectory_jacobian(TrajectorySmoothnessTask& task, const Array& joints,
                              const Array& base, bool weighted) {
  const TrajectorySmoothnessTask::Jacobian* matrix = nullptr;
  without_gil(
      [&](Call&) { matrix = &task.jacobian(trajectory_of(joints, base), Weighting{weighted}); });
  return to_csr(*matrix);
}

}  // namespace

void bind_smoothness_tasks(nb::module_& module) {
  bind_frame_task(module);
  nb::class_<TrajectorySmoothnessTask>(module, "TrajectorySmoothnessTask")
      .def("__init__", make_trajectory_task)
      .def("weights", [](const TrajectorySmoothnessTask& task) { return copied(task.weights()); })
      .def("residual", trajectory_residual)
      .def("jacobian", trajectory_jacobian);
}

}  // namespace trajudge::python
