#include <fmt/chrono.h>
#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <chrono>
#include <ctime>
#include <functional>

#include "jobs/pose_sources.hpp"
#include "trajudge/base/error.hpp"
#include "trajudge/io/output_group.hpp"
#include "trajudge/io/pose_bag.hpp"
#include "trajudge/jobs/outputs.hpp"

namespace trajudge::jobs {
namespace {

namespace fs = std::filesystem;

/// Gives each bag that no topic follows its only pose topic, or all of them.
std::vector<PoseSource> with_topics(std::span<const PoseSource> sources, const TrajectoryJob& job) {
  const std::vector<std::string> types = io::pose_message_types();
  std::vector<PoseSource> chosen;
  for (const PoseSource& source : sources) {
    const std::size_t before = chosen.size();
    if (job.all_topics && source.bag) {
      if (!chosen.empty() && chosen.back().bag == source.bag) continue;
      for (const io::BagTopic& topic : source.bag->topics()) {
        if (topic.count == 0 || std::ranges::count(types, topic.type) == 0) continue;
        chosen.push_back({source.path, source.bag, topic.name});
      }
    }
    if (chosen.size() == before) choose_topic(chosen.emplace_back(source), "estimate", {});
  }
  return chosen;
}

/// The reference, if there is one, comes last and only there.
std::vector<PoseSource> sources_of(const TrajectoryJob& job, Warnings& warnings) {
  std::vector<PoseSource> sources =
      with_topics(find_sources(job.inputs, ReferenceAt::nowhere, warnings), job);
  if (job.reference.empty()) return sources;
  PoseInputs inputs = job.inputs;
  inputs.arguments.push_back(job.reference);
  PoseSource reference = find_sources(inputs, ReferenceAt::last, warnings).back();
  choose_topic(reference, "reference", {});
  std::erase_if(sources, [&](const PoseSource& source) {
    return source.path == reference.path && source.topic == reference.topic;
  });
  sources.push_back(std::move(reference));
  return sources;
}

void thin(PoseSeries& poses, const evaluate::Thinning& thinning) {
  if (thinning.at_most || thinning.motion) poses.keep(evaluate::thinned_indices(poses, thinning));
}

struct Editor {
  const TrajectoryJob& job;
  const PoseSeries* reference;
  Warnings& warnings;
  std::optional<evaluate::Similarity> left = read_transform(job.transform_left);
  std::optional<evaluate::Similarity> right = read_transform(job.transform_right);

  std::optional<evaluate::Similarity> read_transform(const fs::path& path) const {
    if (path.empty()) return std::nullopt;
    const evaluate::Similarity transform = io::read_transform(path, warnings);
    return job.invert_transform ? transform.inverted() : transform;
  }

  const PoseSeries& required_reference() const {
    if (!reference)
      throw Error("--sync, aligning and --t_offset auto need a reference; give --ref");
    return *reference;
  }

  void shift(PoseSeries& poses) const {
    double offset = job.matching.association.offset;
    if (job.matching.estimate_offset) {
      offset = evaluate::estimate_clock_offset(required_reference(), poses);
      warnings.add(fmt::format("{}: shifted by the estimated offset of {} s", poses.name, offset));
    }
    if (offset == 0) return;
    if (!poses.timed()) throw Error(fmt::format("{}: has no stamps to shift", poses.name));
    evaluate::shift_time(poses, offset);
  }

  void edit(PoseSeries& poses) const {
    shift(poses);
    const evaluate::MatchOptions& wanted = job.matching;
    if (job.sync || wanted.alignment.correct_scale ||
        wanted.alignment.method != evaluate::AlignMethod::none) {
      evaluate::MatchOptions options{.association = wanted.association,
                                     .thinning = wanted.thinning,
                                     .alignment = wanted.alignment};
      options.association.offset = 0;
      poses = evaluate::match(required_reference(), std::move(poses), options, warnings).estimate;
    } else {
      thin(poses, wanted.thinning);
    }
    if (left) evaluate::transform_left(poses, *left);
    if (right && right->scale != 1) {
      throw Error(fmt::format("{}: has a scale, which only --transform_left can apply",
                              job.transform_right.string()));
    }
    if (right) evaluate::transform_right(poses, right->motion, job.propagate_transform);
  }
};

/// ROS allows only letters, digits and underscores, and no digit first.
std::string topic_for(std::string name) {
  std::ranges::replace_if(name, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  return (name.empty() || name.front() <= '9' ? "/_" : "/") + name;
}

/// Lists what is to be written and checks it all, before any of it is written.
struct Saver {
  const TrajectoryJob& job;
  std::vector<fs::path> inputs;
  std::vector<fs::path> paths{};
  std::vector<std::function<void(const fs::path&)>> writers{};

  void plan(const std::string& name, std::function<void(const fs::path&)> writer) {
    const fs::path& path = paths.emplace_back(job.folder / name);
    refuse_to_replace_inputs(path, inputs);
    if (!job.overwrite && fs::exists(path)) {
      throw Error(fmt::format("{}: exists already; --no_warnings replaces it", path.string()));
    }
    writers.push_back(std::move(writer));
  }
};

std::vector<fs::path> save(const TrajectoryJob& job, std::span<const PoseSource> sources,
                           std::span<const PoseSeries> series, std::span<const std::string> names) {
  Saver saver{job, paths_of(sources)};
  std::vector<io::PoseTopic> topics;
  for (std::size_t i = 0; i < series.size(); ++i) {
    const PoseSeries& poses = series[i];
    if (job.save_tum) {
      saver.plan(names[i] + ".tum", [&](const fs::path& path) { io::write_tum(path, poses); });
    }
    if (job.save_kitti) {
      saver.plan(names[i] + ".kitti", [&](const fs::path& path) { io::write_kitti(path, poses); });
    }
    const bool keeps_topic = series.size() == sources.size() && sources[i].bag &&
                             sources[i].topic.find(':') == std::string::npos;
    std::string topic = keeps_topic ? sources[i].topic : topic_for(names[i]);
    while (std::ranges::count(topics, topic, &io::PoseTopic::name) > 0) topic += "_2";
    topics.push_back({topic, &poses});
  }
  if (job.save_bag || job.save_bag2) {
    const std::string date =
        fmt::format("{:%Y-%m-%d-%H-%M-%S}", fmt::localtime(std::time(nullptr)));
    if (job.save_bag) {
      saver.plan(date + ".bag", [&](const fs::path& path) { io::write_ros1_bag(path, topics); });
    }
    if (job.save_bag2)
      saver.plan(date, [&](const fs::path& path) { io::write_ros2_bag(path, topics); });
  }
  io::OutputGroup outputs;
  if (!saver.paths.empty() && !job.folder.empty()) outputs.make_folder(job.folder);
  for (std::size_t i = 0; i < saver.paths.size(); ++i) saver.writers[i](saver.paths[i]);
  outputs.commit();
  return saver.paths;
}

}  // namespace

TrajectoryOutcome trajectories(const TrajectoryJob& job, ReadingProgress progress,
                               Warnings& warnings) {
  const std::vector<PoseSource> sources = sources_of(job, warnings);
  return edit_trajectories(job, sources,
                           read_sources(sources, job.inputs.threads, progress, warnings), warnings);
}

TrajectoryOutcome edit_trajectories(const TrajectoryJob& job, std::span<const PoseSource> sources,
                                    std::vector<PoseSeries> series, Warnings& warnings) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point start = Clock::now();
  std::vector<std::string> names = short_names(sources);
  const bool has_reference = !job.reference.empty();
  const std::ptrdiff_t others = std::ssize(series) - (has_reference ? 1 : 0);
  if (job.merge && others > 0) {
    series.front() = evaluate::merged({series.begin(), series.begin() + others});
    names.front() = series.front().name;
    series.erase(series.begin() + 1, series.begin() + others);
    names.erase(names.begin() + 1, names.begin() + others);
  }

  const Editor editor{job, has_reference ? &series.back() : nullptr, warnings};
  for (PoseSeries& poses : series) {
    if (&poses == editor.reference) {
      thin(poses, job.matching.thinning);
    } else {
      editor.edit(poses);
    }
    if (job.matching.plane) evaluate::project(poses, *job.matching.plane);
  }

  TrajectoryOutcome outcome;
  for (const PoseSeries& poses : series) {
    outcome.paths.push_back({{}, evaluate::summarize(poses), &poses == editor.reference});
  }
  outcome.compute_us = 1e6 * to_seconds(Clock::now() - start);
  outcome.written = save(job, sources, series, names);
  for (std::size_t i = 0; i < series.size(); ++i) outcome.paths[i].poses = std::move(series[i]);
  return outcome;
}

}  // namespace trajudge::jobs
