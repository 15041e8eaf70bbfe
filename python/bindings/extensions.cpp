// Metrics, checks and critics written in Python. They are given copies, so they may keep their
// arguments.
#include "extensions.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace trajudge::python {
namespace {

class PythonMetric : public rank::Metric {
 public:
  PythonMetric(SharedObject metric, bool higher_is_better)
      : metric_(std::move(metric)), higher_is_better_(higher_is_better) {}

  Traits traits() const override {
    return {.higher_is_better = higher_is_better_, .whole_batch = true};
  }

  void prepare(const rank::MetricContext& context) override { ego_ = context.ego.position(); }

  void evaluate(const rank::MetricBatch& batch, std::span<float> raw) const override {
    const std::size_t rows = batch.candidates.size();
    const std::size_t size = rows * batch.samples;
    std::vector<std::int64_t> index(rows);
    std::vector<double> columns(6 * size);
    for (std::size_t i = 0; i < rows; ++i) {
      const rank::SampledCandidate& candidate = batch.candidates[i];
      index[i] = static_cast<std::int64_t>(candidate.index);
      for (std::size_t k = 0; k < batch.samples; ++k) {
        const std::size_t from = i * batch.stride + k;
        double* const to = &columns[i * batch.samples + k];
        to[0] = batch.resolution * static_cast<double>(k);
        to[size] = ego_.x + batch.x[from];
        to[2 * size] = ego_.y + batch.y[from];
        to[3 * size] = batch.yaw[from];
        to[4 * size] = batch.place(i, k).of(candidate.points.v);
        to[5 * size] = batch.arc_length[from];
      }
    }
    const nb::gil_scoped_acquire gil;
    const auto values = nb::cast<Array>(metric_->attr("_evaluate")(
        to_numpy(std::move(index)), to_numpy(std::move(columns), {6, rows, batch.samples})));
    std::ranges::fill(raw, 0.0F);
    for (std::size_t i = 0; i < rows; ++i) {
      std::ranges::transform(span_of(values).subspan(i * batch.samples, batch.samples),
                             &raw[i * batch.stride],
                             [](double value) { return static_cast<float>(value); });
    }
  }

 private:
  SharedObject metric_;
  bool higher_is_better_;
  Point2 ego_;
};

/// t, x, y, yaw and v, each with a row of `width` per candidate that is filled up with NaN.
std::vector<double> padded_columns(const CandidateBatchView& candidates, std::size_t width) {
  const std::size_t size = candidates.size() * width;
  std::vector<double> columns(5 * size, std::numeric_limits<double>::quiet_NaN());
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    const CandidatePoints points = candidates.points(i);
    std::size_t at = i * width;
    for (const auto column : {points.t, points.x, points.y, points.yaw, points.v}) {
      std::ranges::copy(column, columns.data() + at);
      at += size;
    }
  }
  return columns;
}

struct CheckSettings {
  SharedObject check;
  std::string name;
  std::string unit;
  double limit = 0;
  RiskLevel risk = RiskLevel::fatal;
};

class PythonCheck : public validate::Check {
 public:
  explicit PythonCheck(CheckSettings settings) : settings_(std::move(settings)) {}

  void prepare(const validate::CheckContext& context,
               std::vector<validate::NotRun>& /*not_run*/) override {
    candidates_ = context.candidates;
    width_ = 0;
    for (std::size_t i = 0; i < candidates_.size(); ++i) {
      width_ = std::max(width_, candidates_.points(i).size());
    }
    std::vector<double> columns = padded_columns(candidates_, width_);
    const nb::gil_scoped_acquire gil;
    values_ = rows_of<double>(nb::cast<Array>(settings_.check->attr("_evaluate")(
        to_numpy(std::move(columns), {5, candidates_.size(), width_}))));
  }

  void run(const validate::CheckedCandidate& candidate,
           std::vector<validate::Finding>& findings) const override {
    const auto index = static_cast<std::size_t>(&candidate.info - candidates_.info.data());
    const std::span<const double> times = candidates_.points(index).t;
    const auto values = std::span(values_).subspan(index * width_, times.size());
    const auto offence = std::ranges::find_if(
        values, [&](double value) { return std::isnan(value) || value > settings_.limit; });
    if (offence == values.end()) return;
    findings.push_back({.rule = {settings_.name, settings_.unit},
                        .risk = settings_.risk,
                        .time = times[static_cast<std::size_t>(offence - values.begin())],
                        .value = *std::max_element(offence, values.end()),
                        .limit = settings_.limit});
  }

 private:
  CheckSettings settings_;
  CandidateBatchView candidates_;
  std::size_t width_ = 0;
  std::vector<double> values_;
};

class PythonCritic : public critics::TrajectoryCritic {
 public:
  explicit PythonCritic(SharedObject critic) : critic_(std::move(critic)) {}

  void preview(std::size_t count, FunctionRef<void(critics::BatchVisitor)> roll_out) override {
    if (count == 0) return;
    std::size_t width = 0;
    roll_out([&](const auto& batch, auto /*index*/) { width = std::max(width, batch.poses); });
    const std::size_t size = count * width;
    if (size > max_poses) {
      throw Error("a critic in Python can be given 100 million poses at most; sample fewer twists");
    }
    std::vector<double> motions(4 * count);
    std::vector<std::int64_t> lengths(count);
    std::vector<double> poses(3 * size);
    roll_out([&](const critics::TrajectoryBatch& batch, std::span<const std::uint32_t> index) {
      for (std::size_t i = 0; i < batch.size; ++i) {
        const std::size_t row = index[i];
        motions[row] = batch.vx[i];
        motions[count + row] = batch.vy[i];
        motions[2 * count + row] = batch.wz;
        motions[3 * count + row] = batch.dt;
        lengths[row] = static_cast<std::int64_t>(batch.poses);
        for (std::size_t k = 0; k < width; ++k) {
          const std::size_t pose = std::min(k, batch.poses - 1);
          const Point2 position = batch.position(i, pose);
          double* const to = &poses[row * width + k];
          to[0] = position.x;
          to[size] = position.y;
          to[2 * size] = batch.yaw[pose];
        }
      }
    });
    const nb::gil_scoped_acquire gil;
    costs_ = rows_of<double>(nb::cast<Array>(critic_->attr("_evaluate")(
        to_numpy(std::move(motions), {4, count}), to_numpy(std::move(poses), {3, count, width}),
        to_numpy(std::move(lengths)))));
  }

  void score(const critics::TrajectoryBatch& /*batch*/, critics::BatchScores& scores) override {
    for (const std::size_t i : scores.open()) {
      if (const double cost = costs_[scores.index_of(i)]; std::isfinite(cost)) {
        scores.raw[i] = cost;
      } else {
        scores.reject(i, {.reason = "vetoed"});
      }
    }
  }

 private:
  static constexpr std::size_t max_poses = 100'000'000;

  SharedObject critic_;
  std::vector<double> costs_;
};

}  // namespace

rank::MetricRegistry metric_registry(const nb::dict& own) {
  rank::MetricRegistry registry = rank::builtin_metrics();
  for (const auto [name, metric] : own) {
    const bool higher_is_better = nb::cast<bool>(nb::bool_(metric.attr("higher_is_better")));
    registry.add(nb::cast<std::string>(name),
                 [shared = share(metric), higher_is_better](const rank::MetricSetup&) {
                   return std::make_unique<PythonMetric>(shared, higher_is_better);
                 });
  }
  return registry;
}

validate::CheckRegistry check_registry(const nb::dict& own) {
  validate::CheckRegistry registry = validate::builtin_checks();
  for (const auto [name, check] : own) {
    const CheckSettings settings{share(check), nb::cast<std::string>(name),
                                 nb::cast<std::string>(check.attr("unit")),
                                 nb::cast<double>(check.attr("limit")),
                                 static_cast<RiskLevel>(nb::cast<int>(check.attr("_level")))};
    registry.add(settings.name, [settings](const validate::CheckSetup&) {
      return std::make_unique<PythonCheck>(settings);
    });
  }
  return registry;
}

critics::CriticRegistry critic_registry(const nb::dict& own) {
  critics::CriticRegistry registry = critics::builtin_critics();
  for (const auto [name, critic] : own) {
    registry.add(nb::cast<std::string>(name),
                 [shared = share(critic)](const critics::CriticSetup&) {
                   return std::make_unique<PythonCritic>(shared);
                 });
  }
  return registry;
}

}  // namespace trajudge::python
