#include <fstream>
#include <nlohmann/json.hpp>
#include <numbers>

#include "smooth/motions.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/instruction_sets.hpp"
#include "trajudge/geometry/se3_batch.hpp"
#include "trajudge/smooth/jacobian_check.hpp"
#include "trajudge/smooth/options.hpp"
#include "trajudge/smooth/smoothness_task.hpp"
#include "trajudge/smooth/strength.hpp"
#include "trajudge/smooth/trajectory_smoothness_task.hpp"

namespace trajudge::smooth {
namespace {

using nlohmann::json;
using testing::random_pose;
using trajudge::testing::refuses;

constexpr std::array hard_angles{0.0, 1e-9, 1e-4, 0.2499, 0.2501, 2.0, std::numbers::pi - 1e-4};

std::vector<double> flat(const json& value) {
  if (value.is_number()) return {value.get<double>()};
  std::vector<double> numbers;
  for (const json& item : value) std::ranges::copy(flat(item), std::back_inserter(numbers));
  return numbers;
}

/// A number or a list is one row.
FrameMatrix matrix(const json& value) {
  const auto numbers = flat(value);
  const auto rows =
      value.is_array() && !value.empty() && value[0].is_array() ? std::ssize(value) : 1;
  return Eigen::Map<const FrameMatrix>(numbers.data(), rows, std::ssize(numbers) / rows);
}

Eigen::VectorXd vector(const json& value) { return matrix(value).transpose(); }

Pose pose(const json& value) {
  const auto v = flat(value);
  return {{v[0], v[1], v[2]}, normalized(Quaternion{v[3], v[4], v[5], v[6]})};
}

void expect_close(const FrameMatrix& actual, const FrameMatrix& expected) {
  ASSERT_EQ(actual.rows(), expected.rows());
  ASSERT_EQ(actual.cols(), expected.cols());
  EXPECT_LE((actual - expected).cwiseAbs().maxCoeff<Eigen::PropagateNaN>(),
            1e-12 * std::max(1.0, expected.cwiseAbs().maxCoeff()));
}

class ReferenceCases : public ::testing::Test {
 protected:
  void SetUp() override {
    if (!std::filesystem::exists(folder)) GTEST_SKIP() << "no reference cases";
  }
  json read(const char* name) const { return json::parse(std::ifstream(folder / name)); }

  const std::filesystem::path folder = trajudge::testing::shared_dir() / "cases/smooth";
};

TEST_F(ReferenceCases, Lie) {
  for (const json& item : read("lie.json")) {
    SCOPED_TRACE(item["name"].dump());
    const Pose given = pose(item["pose"]);
    const auto expect_log = [&](const PoseLog& log) {
      expect_close(matrix(log.twist.to_array()), matrix(item["log"]));
      expect_close(matrix(log.right.to_rows()), matrix(item["jlog_right"]));
      expect_close(matrix(log.left().to_rows()), matrix(item["jlog_left"]));
    };
    expect_log(se3_log_with_jacobian(given));
    trajudge::testing::for_each_instruction_set([&] {
      PoseLog log;
      se3_logs({&given, 1}, {&log, 1});
      expect_log(log);
    });
    expect_close(matrix(adjoint(given).to_rows()), matrix(item["adjoint"]));
    const Pose offset = between(given, se3_exp(se3_log(given)));
    EXPECT_LT(norm(offset.translation) + rotation_angle(offset.rotation), 1e-12);
  }
}

TEST_F(ReferenceCases, DenseTerm) {
  for (const json& item : read("dense.json")) {
    SCOPED_TRACE(item["name"].dump());
    SmoothnessTask task({flat(item["weight"]), flat(item.value("base_weight", json()))});
    const auto configuration = [&](const char* joints, const char* base) {
      return Configuration{vector(item[joints]),
                           item.contains(base) ? std::optional(pose(item[base])) : std::nullopt};
    };
    task.set_previous(configuration("q_prev", "pose_prev"));
    expect_close(task.residual(configuration("q", "pose")), vector(item["residual"]));
    expect_close(task.jacobian(configuration("q", "pose")), matrix(item["jacobian"]));
  }
}

TEST_F(ReferenceCases, SparseTerm) {
  for (const json& item : read("sparse.json")) {
    SCOPED_TRACE(item["name"].dump());
    Trajectory state{matrix(item["q"])};
    for (const json& given : item.value("poses", json())) state.base.push_back(pose(given));
    TrajectorySmoothnessTask task(
        state,
        {item["order"], item["dt"], matrix(item["weight"]), matrix(item.value("reference", json())),
         flat(item.value("base_weight", json())), item.value("smooth_boundary", true),
         matrix(item.value("history", json())), item.value("hold_frames", 0)});
    FrameMatrix expected =
        FrameMatrix::Zero(item["shape"][0].get<int>(), item["shape"][1].get<int>());
    for (const json& entry : item["jacobian"])
      expected(entry[0].get<int>(), entry[1].get<int>()) = entry[2];
    expect_close(task.residual(state), vector(item["residual"]));
    expect_close(task.jacobian(state).toDense(), expected);
  }
}

TEST_F(ReferenceCases, Strength) {
  for (const json& item : read("auto.json")) {
    std::ifstream file(folder / item["input"].get<std::string>());
    std::string line;
    std::getline(file, line);
    std::vector<double> t;
    std::vector<double> y;
    while (std::getline(file, line)) {
      const auto row = flat(json::parse("[" + line + "]"));
      t.push_back(row[0]);
      y.push_back(row[std::stoul(item["joint"].get<std::string>().substr(1))]);
    }
    const std::size_t order = item["order"];
    const StrengthScore score = score_strength(t, y, order, item["weight"]);
    EXPECT_NEAR(score.degrees_of_freedom / item["trace"].get<double>(), 1, 1e-8);
    EXPECT_NEAR(score.gcv / item["gcv"].get<double>(), 1, 1e-8);
    EXPECT_NEAR(score.reml / item["reml"].get<double>(), 1, 1e-8);

    const double cutoff_hz = choose_cutoffs(t, y, order, [](double) {}).common_hz;
    const double weight = weights_for_cutoff(cutoff_hz, order, t[1] - t[0]).derivative[order - 1];
    EXPECT_NEAR(weight / item["best_weight_reml"].get<double>(), 1, 0.01);
    const double best = item["best_weight_gcv"];
    for (const double factor : {0.98, 1.02}) {
      EXPECT_LT(score_strength(t, y, order, best).gcv,
                score_strength(t, y, order, best * factor).gcv);
    }
  }
}

TEST(Poses, AnglesAndBatchesAreAccurateAtEveryAngle) {
  std::mt19937 random(1);
  std::vector<Pose> from;
  std::vector<Pose> to;
  for (const double angle : hard_angles) {
    const Pose a = from.emplace_back(random_pose(random, 1));
    const Pose b = to.emplace_back(a * random_pose(random, angle));
    EXPECT_NEAR(geodesic_angle(a.rotation, scaled(b.rotation, -1.0)), angle, 2e-15);
    EXPECT_NEAR(geodesic_angle(to_matrix(a.rotation), to_matrix(b.rotation)), angle, 2e-15);
  }
  trajudge::testing::for_each_instruction_set([&] {
    std::vector<PoseLog> logs(from.size());
    se3_logs_between(from, to, logs);
    std::vector<Twist> steps(from.size());
    std::ranges::transform(logs, steps.begin(), &PoseLog::twist);
    std::vector<Pose> moved(from.size());
    se3_perturb(from, steps, 1, moved);
    for (std::size_t i = 0; i < from.size(); ++i) {
      const Pose offset = between(to[i], moved[i]);
      EXPECT_LT(norm(offset.translation) + rotation_angle(offset.rotation), 1e-14);
    }
  });
}

TEST(DenseTerm, JacobianMatchesDifferencesAndTheCheckerFindsAWrongOne) {
  std::mt19937 random(2);
  for (const double angle : hard_angles) {
    const Pose previous = random_pose(random, 2);
    SmoothnessTask task({.weight = {2, 3}, .base_weight = {1, 2, 3, 4, 5, 6}});
    task.set_previous({Eigen::Vector2d(1, 2), previous});
    const Configuration state{Eigen::Vector2d(0.5, 3), random_pose(random, angle) * previous};
    for (const Weighting weighting : {Weighting::weighted, Weighting::unweighted}) {
      const auto residual = [&](const Configuration& at) { return task.residual(at, weighting); };
      Eigen::MatrixXd jacobian = task.jacobian(state, weighting);
      EXPECT_LT(check_jacobian(state, residual, jacobian).error, 1e-8);
      jacobian(3, 4) += 0.01;
      const JacobianCheck found = check_jacobian(state, residual, jacobian);
      EXPECT_EQ(std::pair(found.row, found.column), std::pair(3L, 4L));
    }
  }
}

TEST(DenseTerm, WarmsUpAndStartsWithoutRows) {
  SmoothnessTask task({.weight = {8}, .warmup_frames = 4});
  const Configuration state{Eigen::VectorXd::Ones(1)};
  EXPECT_EQ(task.residual(state).size(), 0);
  for (const double expected : {2, 4, 6, 8, 8}) {
    task.set_previous({Eigen::VectorXd::Zero(1)});
    EXPECT_EQ(task.residual(state)[0], expected);
  }
  task.reset();
  EXPECT_EQ(task.jacobian(state).rows(), 0);
}

TEST(SparseTerm, JacobianAndProductsMatchDifferences) {
  std::mt19937 random(3);
  Trajectory state{FrameMatrix::Random(hard_angles.size() + 1, 2), {random_pose(random, 1)}};
  for (const double angle : hard_angles)
    state.base.push_back(state.base.back() * random_pose(random, angle));
  const std::vector<TrajectorySmoothnessTask::Options> all_options{
      {.dt = 0.5, .base_weight = {1, 2, 3, 4, 5, 6}},
      {.order = 3, .weight = FrameMatrix::Random(5, 2), .hold_frames = 2},
      {.order = 5, .reference = FrameMatrix::Random(8, 2), .history = FrameMatrix::Random(4, 2)}};
  for (const auto& options : all_options) {
    TrajectorySmoothnessTask task(state, options);
    for (const Weighting weighting : {Weighting::weighted, Weighting::unweighted}) {
      const Eigen::MatrixXd jacobian = task.jacobian(state, weighting).toDense();
      const auto residual = [&](const Trajectory& at) { return task.residual(at, weighting); };
      EXPECT_LT(check_jacobian(state, residual, jacobian).error, 1e-8);
      const Eigen::VectorXd v = Eigen::VectorXd::Random(task.columns());
      const Eigen::VectorXd r = Eigen::VectorXd::Random(task.rows());
      expect_close(task.jacobian_times(state, v, weighting), jacobian.lazyProduct(v));
      expect_close(task.jacobian_transposed_times(state, r, weighting),
                   jacobian.transpose().lazyProduct(r));
    }
  }
}

TEST(SparseTerm, RefusesOptionsThatDoNotFit) {
  const Trajectory state{FrameMatrix::Zero(6, 2)};
  const auto making = [&](const TrajectorySmoothnessTask::Options& options) {
    return [=] { return TrajectorySmoothnessTask(state, options).rows(); };
  };
  EXPECT_THAT(making({.order = 6}), refuses("below the 6 frames"));
  EXPECT_THAT(making({.order = 4, .history = FrameMatrix::Zero(2, 2)}),
              refuses("at least 3 frames"));
  EXPECT_THAT(making({.base_weight = {1}}), refuses("floating base"));
}

}  // namespace
}  // namespace trajudge::smooth
