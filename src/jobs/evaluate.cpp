#include "trajudge/jobs/evaluate.hpp"

#include <fmt/format.h>

#include <chrono>
#include <utility>

#include "jobs/pose_sources.hpp"
#include "trajudge/base/error.hpp"
#include "trajudge/jobs/outputs.hpp"
#include "trajudge/report/evaluation.hpp"

namespace trajudge::jobs {
namespace {

std::vector<PoseSource> reference_and_estimates(const PoseInputs& inputs, Warnings& warnings) {
  io::check_roles(inputs.topics, std::vector<io::TopicRole>{{"reference"}, {"estimate"}});
  std::vector<PoseSource> sources = find_sources(inputs, ReferenceAt::first, warnings);
  const bool one_bag = sources.size() == 1 && sources[0].bag && sources[0].topic.empty();
  if (one_bag) sources.push_back({sources[0].path, sources[0].bag, "", inputs.estimate_table});
  if (sources.size() < 2) throw Error("give a reference and at least one estimate");
  for (std::size_t i = 0; i < sources.size(); ++i) {
    choose_topic(sources[i], i == 0 ? "reference" : "estimate", inputs.topics);
  }
  if (one_bag && sources[0].topic == sources[1].topic) {
    throw Error(fmt::format("{}: {} would be both reference and estimate; name two topics",
                            sources[0].path.string(), sources[0].topic));
  }
  return sources;
}

template <class Judge>
auto judge_each(const EvaluateJob& job, std::span<const PoseSource> sources,
                ReadingProgress progress, Warnings& warnings, const Judge& judge) {
  using Clock = std::chrono::steady_clock;
  std::vector<PoseSeries> series = read_sources(sources, job.inputs.threads, progress, warnings);
  if (job.on_reference) job.on_reference(series[0]);
  Evaluations<std::invoke_result_t<Judge, evaluate::MatchedPoses>> evaluations(series.size() - 1);
  for (std::size_t i = 1; i < series.size(); ++i) {
    auto& [poses, result, compute_us] = evaluations[i - 1];
    const Clock::time_point start = Clock::now();
    PoseSeries reference = i + 1 < series.size() ? series[0] : std::exchange(series[0], {});
    poses = evaluate::match(std::move(reference), std::move(series[i]), job.matching, warnings);
    result = judge(poses);
    compute_us = std::chrono::duration<double, std::micro>(Clock::now() - start).count();
  }
  return evaluations;
}

/// One for each estimate.
std::vector<std::filesystem::path> result_paths(const std::filesystem::path& wanted,
                                                std::span<const PoseSource> sources) {
  if (wanted.empty()) return {};
  std::vector<std::filesystem::path> paths;
  for (const std::string& name : short_names(sources.subspan(1))) {
    paths.push_back(wanted);
    if (sources.size() > 2) {
      paths.back().replace_filename(
          fmt::format("{}_{}{}", wanted.stem().string(), name, wanted.extension().string()));
    }
    refuse_to_replace_inputs(paths.back(), paths_of(sources));
  }
  return paths;
}

}  // namespace

Evaluations<evaluate::PoseErrors> pose_errors(const PoseErrorJob& job, ReadingProgress progress,
                                              Warnings& warnings) {
  const std::vector<PoseSource> sources = reference_and_estimates(job.inputs, warnings);
  const std::vector<std::filesystem::path> zips = result_paths(job.results, sources);
  auto evaluations = judge_each(job, sources, progress, warnings, [&](const auto& poses) {
    return job.pairing ? evaluate::rpe(poses, *job.pairing, job.errors, warnings)
                       : evaluate::ape(poses, job.errors);
  });
  for (std::size_t i = 0; i < zips.size(); ++i) {
    const auto& [poses, errors, compute_us] = evaluations[i];
    io::write_result(zips[i], report::error_title(job.matching, job.pairing, errors), poses,
                     errors);
  }
  return evaluations;
}

Evaluations<evaluate::Drift> drift(const DriftJob& job, ReadingProgress progress,
                                   Warnings& warnings) {
  return judge_each(job, reference_and_estimates(job.inputs, warnings), progress, warnings,
                    [&](const auto& poses) { return evaluate::drift(poses, job.drift); });
}

Evaluations<evaluate::Nees> nees(EvaluateJob job, ReadingProgress progress, Warnings& warnings) {
  job.inputs.estimate_table.covariances = true;
  job.matching.move_reference = true;
  return judge_each(job, reference_and_estimates(job.inputs, warnings), progress, warnings,
                    [&](const auto& poses) { return evaluate::nees(poses, warnings); });
}

}  // namespace trajudge::jobs
