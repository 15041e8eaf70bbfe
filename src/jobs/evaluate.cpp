#include "trajudge/jobs/evaluate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <utility>

#include "jobs/pose_sources.hpp"
#include "trajudge/base/error.hpp"
#include "trajudge/jobs/many_logs.hpp"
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
  choose_topic(sources[0], "reference", inputs.topics);
  if (sources.size() == 2) choose_topic(sources[1], "estimate", inputs.topics);
  if (one_bag && sources[0].topic == sources[1].topic) {
    throw Error(fmt::format("{}: {} would be both reference and estimate; name two topics",
                            sources[0].path.string(), sources[0].topic));
  }
  return sources;
}

/// Reads and judges estimates side by side. Each that fails gets its `failure`.
void judge_apart(const EvaluateJob& job, std::span<PoseSource> sources, ReadingProgress progress,
                 Warnings& warnings,
                 FunctionRef<void(std::size_t, PoseSeries, PoseSeries, Warnings&)> judge) {
  const PoseSeries reference = read_sources(sources.first(1), 1, progress, warnings).front();
  if (job.on_reference) job.on_reference(reference);
  const std::span<PoseSource> estimates = sources.subspan(1);
  // A bag belongs to one thread at a time.
  const bool share_a_bag = std::ranges::adjacent_find(estimates, [](const auto& a, const auto& b) {
                             return a.bag && a.bag == b.bag;
                           }) != estimates.end();
  const auto task = [&](std::size_t i, Progress tell, Warnings& notes) {
    choose_topic(estimates[i], "estimate", job.inputs.topics);
    judge(i, reference, std::move(read_sources(estimates.subspan(i, 1), 1, tell, notes)[0]), notes);
  };
  const Failures failures = for_each_log(estimates.size(), share_a_bag ? 1 : job.inputs.threads,
                                         progress, warnings, task);
  for (std::size_t i = 0; i < estimates.size(); ++i) {
    if (!failures[i]) continue;
    estimates[i].failure = naming(estimates[i].path, *failures[i]);
    if (!job.on_failure) throw Error(estimates[i].failure);
    job.on_failure(estimates[i].failure);
  }
}

/// Other frames are usual, and harmless to relative errors or after an alignment.
void check_frames(const evaluate::MatchedPoses& poses, Warnings& warnings) {
  const auto frame = [](const PoseSeries& series) {
    return std::string_view(series.world_frame).substr(series.world_frame.starts_with('/') ? 1 : 0);
  };
  const std::string_view own = frame(poses.estimate);
  const std::string_view other = frame(poses.reference);
  if (poses.alignment || own.empty() || other.empty() || own == other) return;
  warnings.add(fmt::format(
      "{}: is in the frame {} and the reference in {}, so the error includes their offset; align "
      "them with -a or --align_origin",
      poses.estimate.name, own, other));
}

template <class Judge>
auto judge_each(const EvaluateJob& job, std::span<PoseSource> sources, ReadingProgress progress,
                Warnings& warnings, const Judge& judge) {
  using Clock = std::chrono::steady_clock;
  using Results = Evaluations<std::invoke_result_t<Judge, evaluate::MatchedPoses, Warnings&>>;
  Results all(sources.size() - 1);
  const auto judge_one = [&](std::size_t i, PoseSeries reference, PoseSeries estimate,
                             Warnings& notes) {
    auto& [poses, result, compute_us] = all[i];
    const Clock::time_point start = Clock::now();
    poses = evaluate::match(std::move(reference), std::move(estimate), job.matching, notes);
    result = judge(poses, notes);
    compute_us = std::chrono::duration<double, std::micro>(Clock::now() - start).count();
  };
  if (all.size() == 1) {
    std::vector<PoseSeries> pair = read_sources(sources, job.inputs.threads, progress, warnings);
    if (job.on_reference) job.on_reference(pair[0]);
    judge_one(0, std::move(pair[0]), std::move(pair[1]), warnings);
    return all;
  }
  judge_apart(job, sources, progress, warnings, judge_one);
  Results sound;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (sources[i + 1].failure.empty()) sound.push_back(std::move(all[i]));
  }
  if (sound.empty()) throw Error("every estimate failed");
  return sound;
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
  std::vector<PoseSource> sources = reference_and_estimates(job.inputs, warnings);
  const std::vector<std::filesystem::path> zips = result_paths(job.results, sources);
  auto evaluations =
      judge_each(job, sources, progress, warnings, [&](const auto& poses, Warnings& notes) {
        if (!job.pairing) check_frames(poses, notes);
        return job.pairing ? evaluate::rpe(poses, *job.pairing, job.errors, notes)
                           : evaluate::ape(poses, job.errors);
      });
  for (std::size_t i = 0, next = 0; i < zips.size(); ++i) {
    if (!sources[i + 1].failure.empty()) continue;
    const auto& [poses, errors, compute_us] = evaluations[next++];
    io::write_result(zips[i], report::error_title(job.matching, job.pairing, errors), poses,
                     errors);
  }
  return evaluations;
}

Evaluations<evaluate::Drift> drift(const DriftJob& job, ReadingProgress progress,
                                   Warnings& warnings) {
  std::vector<PoseSource> sources = reference_and_estimates(job.inputs, warnings);
  return judge_each(job, sources, progress, warnings, [&](const auto& poses, Warnings&) {
    return evaluate::drift(poses, job.drift);
  });
}

Evaluations<evaluate::Nees> nees(EvaluateJob job, ReadingProgress progress, Warnings& warnings) {
  job.inputs.estimate_table.covariances = true;
  job.matching.move_reference = true;
  std::vector<PoseSource> sources = reference_and_estimates(job.inputs, warnings);
  return judge_each(job, sources, progress, warnings, [&](const auto& poses, Warnings& notes) {
    check_frames(poses, notes);
    return evaluate::nees(poses, notes);
  });
}

}  // namespace trajudge::jobs
