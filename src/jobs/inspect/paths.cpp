// Series of poses: their jumps, how far two are apart, and saved results.

#include <algorithm>
#include <cmath>
#include <numeric>

#include "jobs/inspect/inspector.hpp"
#include "trajudge/evaluate/pose_error.hpp"
#include "trajudge/io/evo_files.hpp"
#include "trajudge/report/pages/evaluation.hpp"

namespace trajudge::jobs {
namespace {

double quantile_of(std::vector<double> values, double share) {
  const auto at =
      values.begin() + static_cast<std::ptrdiff_t>(share * static_cast<double>(values.size() - 1));
  std::ranges::nth_element(values, at);
  return *at;
}

/// The usual time between poses, or 1 if they have none.
double period_of(const PoseSeries& poses) {
  Cadence cadence;
  for (std::size_t i = 0; i < poses.times.size(); ++i) cadence.add(poses.stamp(i));
  return cadence.period().value_or(1);
}

/// The poses that end a step which is far quicker than those around it and than most of the path.
std::vector<std::size_t> find_jumps(const PoseSeries& poses, const std::vector<double>& steps) {
  constexpr double least_jump = 0.1;  // m
  if (poses.size() < 6) return {};
  // Stamps that come too close together are a recorder's jitter, not speed.
  const double period = period_of(poses);
  std::vector<double> speeds(steps.size());
  for (std::size_t i = 1; i < steps.size(); ++i) {
    speeds[i] =
        steps[i] / std::max(period, poses.timed() ? poses.times[i] - poses.times[i - 1] : 1);
  }
  const double brisk = quantile_of(speeds, 0.9);
  std::vector<std::size_t> jumps;
  for (std::size_t i = 1; i < steps.size(); ++i) {
    // Two steps away, since a single wrong pose makes two jumps in a row.
    const double around =
        std::max(i > 2 ? speeds[i - 2] : 0, i + 2 < steps.size() ? speeds[i + 2] : 0);
    if (steps[i] > least_jump && speeds[i] > 5 * around && speeds[i] > 3 * brisk)
      jumps.push_back(i);
  }
  return jumps;
}

}  // namespace

std::optional<PoseSeries> check_path(Inspector& inspector, const std::string& source,
                                     FunctionRef<PoseSeries(Warnings&)> read) {
  Words command{"traj", inspector.file, source, "--full_check"};
  std::erase(command, "");
  std::optional<PoseSeries> found;
  inspector.attempt("path", command, [&](Warnings& warnings) {
    PoseSeries& poses = found.emplace(read(warnings));
    if (!source.empty()) poses.name = source;
    const std::string subject = source.empty() ? "" : source + ": ";
    const std::vector<double> steps = poses.step_lengths();
    const std::string length =
        fmt::format("a path of {:.1f} m in {}", std::reduce(steps.begin(), steps.end()),
                    counted(poses.size(), "pose"));
    inspector.find(Severity::note, subject + length);
    const std::vector<std::size_t> jumps = find_jumps(poses, steps);
    if (jumps.empty()) return;
    const std::size_t worst = std::ranges::max(jumps, {}, [&](std::size_t i) { return steps[i]; });
    inspector.find(Severity::warning,
                   fmt::format("{}the position jumps {}, by up to {:.2f} m {}", subject,
                               counted(jumps.size(), "time"), steps[worst],
                               poses.timed() ? fmt::format("after {:.2f} s",
                                                           poses.times[worst] - poses.times[0])
                                             : fmt::format("at pose {}", worst)));
  });
  return found;
}

void show_paths(Inspector& inspector, std::vector<PoseSeries> paths) {
  if (!inspector.job.report || paths.empty()) return;
  std::vector<evaluate::SummarizedPath> summarized;
  summarized.reserve(paths.size());
  for (PoseSeries& poses : paths) {
    const evaluate::PathSummary summary = evaluate::summarize(poses);
    summarized.push_back({std::move(poses), summary});
  }
  inspector.show(report::paths_section(summarized));
}

void compare_paths(Inspector& inspector, const PoseSeries& reference, const PoseSeries& estimate) {
  // The two may have different world frames.
  evaluate::MatchOptions matching{.alignment = {evaluate::AlignMethod::rigid}};
  Words command{"ape", inspector.file, reference.name, estimate.name, "--align"};
  // Within half a period of the denser one, every pose of the other has a partner.
  const double reach =
      std::ceil(50 * std::min(period_of(reference), period_of(estimate)) - 0.01) / 100;
  if (reach > matching.association.max_difference) {
    matching.association.max_difference = reach;
    command.insert(command.end(), {"--t_max_diff", fmt::to_string(reach)});
  }
  inspector.attempt("comparison", command, [&](Warnings& warnings) {
    evaluate::Evaluation<evaluate::PoseErrors> evaluation{
        evaluate::match(reference, estimate, matching, warnings)};
    const evaluate::MatchedPoses& poses = evaluation.poses;
    evaluation.result = evaluate::ape(poses, {.keep_axes = inspector.job.report});
    const evaluate::Statistics& stats = evaluation.result.error.stats;
    const double length = poses.reference.path_lengths().back();
    if (inspector.job.report) {
      inspector.show(report::errors_section({&evaluation, 1}, matching, std::nullopt));
    }
    inspector.find(
        stats.rmse > std::max(0.1, 0.01 * length) ? Severity::warning : Severity::note,
        fmt::format("{} is {:.3f} m RMSE and at most {:.3f} m from {}, aligned over {:.1f} m",
                    estimate.name, stats.rmse, stats.max, reference.name, length));
  });
}

void inspect_result(Inspector& inspector) {
  inspector.attempt("reading", {"res", inspector.file}, [&](Warnings&) {
    const io::SavedResult result = io::read_result(inspector.job.file);
    inspector.result.summary = fmt::format("a result with {} of {} against {}",
                                           counted(result.errors.values.size(), "error"),
                                           result.estimate_name, result.reference_name);
    Inventory statistics{"statistics", {"quantity"}, {{result.label}}};
    for (const auto& [name, field] : evaluate::statistic_fields) {
      statistics.headings.emplace_back(name);
      statistics.rows.front().emplace_back(std::optional(result.errors.stats.*field));
    }
    inspector.list(std::move(statistics));
    if (inspector.job.report) inspector.show(report::results_section({&result, 1}));
    inspector.find(Severity::note,
                   fmt::format("{} has an RMSE of {:.4g} and reaches {:.4g}", result.label,
                               result.errors.stats.rmse, result.errors.stats.max));
  });
}

}  // namespace trajudge::jobs
