#include "jobs/pose_sources.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <exception>
#include <system_error>

#include "trajudge/base/error.hpp"
#include "trajudge/base/thread_arena.hpp"
#include "trajudge/io/input_file.hpp"
#include "trajudge/io/pose_bag.hpp"

namespace trajudge::jobs {
namespace {

namespace fs = std::filesystem;

bool is_format(std::string_view word) {
  constexpr std::array formats{"tum", "kitti", "euroc", "bag", "bag2", "mcap"};
  return std::ranges::find(formats, word) != formats.end();
}

/// A word after a bag is one of its topics unless it can only be a file.
bool is_topic_of(const io::Bag& bag, const std::string& word) {
  if (io::has_pose_source(bag, word)) return true;
  std::error_code unreadable;
  if (word == "-" || fs::exists(word, unreadable)) return false;
  return word.find(':') != std::string::npos || !fs::path(word).has_extension();
}

PoseSource open_source(const std::string& word, Warnings& warnings) {
  try {
    return {word, io::is_bag(word) ? std::make_shared<io::Bag>(word, warnings) : nullptr};
  } catch (const Error& error) {
    return {.path = word, .failure = error.what()};
  }
}

/// Starting threads takes about as long as reading a megabyte.
bool pays_for_threads(std::span<const PoseSource> sources) {
  std::uintmax_t bytes = 0;
  for (const PoseSource& source : sources) {
    std::error_code no_size;
    const std::uintmax_t size = fs::file_size(source.path, no_size);
    if (!source.bag && !no_size) bytes += size;
  }
  return bytes > 2 * io::mebibyte;
}

}  // namespace

std::vector<PoseSource> find_sources(const PoseInputs& inputs, ReferenceAt reference,
                                     Warnings& warnings) {
  std::span<const std::string> words = inputs.arguments;
  const std::string format = words.size() > 1 && is_format(words[0]) ? words[0] : "";
  if (!format.empty()) words = words.subspan(1);
  std::vector<PoseSource> sources;
  for (const std::string& word : words) {
    if (!sources.empty() && sources.back().bag && is_topic_of(*sources.back().bag, word)) {
      if (!sources.back().topic.empty())
        sources.push_back({sources.back().path, sources.back().bag});
      sources.back().topic = word;
    } else {
      sources.push_back(open_source(word, warnings));
    }
  }
  if (!sources.empty() && !sources[0].failure.empty()) throw Error(sources[0].failure);
  for (std::size_t i = 0; i < sources.size(); ++i) {
    const bool is_reference = (reference == ReferenceAt::first && i == 0) ||
                              (reference == ReferenceAt::last && i + 1 == sources.size());
    sources[i].table = is_reference ? inputs.reference_table : inputs.estimate_table;
    // Where an estimate is judged, only the reference is in EuRoC's form.
    sources[i].table.euroc |=
        format == "euroc" && (is_reference || reference != ReferenceAt::first);
  }
  return sources;
}

void choose_topic(PoseSource& source, const std::string& role, const io::TopicOverrides& topics) {
  if (!source.bag || !source.topic.empty()) return;
  if (const auto named = topics.find(role); named != topics.end()) {
    source.topic = named->second;
    return;
  }
  io::TopicRole wanted{role, io::pose_message_types()};
  if (role == "reference") wanted.preferred = {"groundtruth", "ground_truth", "gt"};
  const auto holds = [&](const std::string& type) {
    return std::ranges::count(source.bag->topics(), type, &io::BagTopic::type) > 0;
  };
  if (holds("tf2_msgs/msg/TFMessage") && std::ranges::none_of(wanted.types, holds)) {
    throw Error(source.path.string() +
                ": has poses only in TF; name two frames after it, as in /tf:odom.base_link. "
                "'trajudge inspect' lists them");
  }
  source.topic = source.bag->topics()[io::require_topic(*source.bag, wanted, {})].name;
}

std::vector<PoseSeries> read_sources(std::span<const PoseSource> sources, int threads,
                                     ReadingProgress progress, Warnings& warnings) {
  std::vector<PoseSeries> series(sources.size());
  // Kept apart so that what is said does not depend on which thread comes first.
  std::vector<Warnings> notes(sources.size());
  std::vector<std::exception_ptr> failures(sources.size());
  ThreadArena arena(pays_for_threads(sources) ? threads : 1);
  arena.for_each(sources.size(), [&](std::size_t i, std::size_t) {
    if (sources[i].bag) return;
    try {
      if (!sources[i].failure.empty()) throw Error(sources[i].failure);
      series[i] = io::read_pose_table(sources[i].path, sources[i].table, notes[i]);
    } catch (const Error&) {
      failures[i] = std::current_exception();
    }
  });
  for (std::size_t i = 0; i < sources.size(); ++i) {
    for (const std::string& note : notes[i].messages()) warnings.add(note);
    if (failures[i]) std::rethrow_exception(failures[i]);
    const auto& [path, bag, topic, table, failure] = sources[i];
    const auto tell = [&](double share) {
      progress((static_cast<double>(i) + share) / static_cast<double>(sources.size()));
    };
    if (bag) series[i] = io::read_bag_poses(*bag, topic, table.covariances, tell, warnings);
  }
  return series;
}

std::vector<std::string> short_names(std::span<const PoseSource> sources) {
  std::vector<std::string> names;
  for (const PoseSource& source : sources) {
    std::string stem = !source.topic.empty()
                           ? source.topic.substr(source.topic.starts_with('/') ? 1 : 0)
                           : source.path.stem().string();
    std::ranges::replace_if(stem, [](char c) { return c == '/' || c == ':'; }, '_');
    std::string name = stem;
    for (int number = 2; std::ranges::count(names, name) > 0; ++number) {
      name = fmt::format("{}_{}", stem, number);
    }
    names.push_back(std::move(name));
  }
  return names;
}

std::vector<fs::path> paths_of(std::span<const PoseSource> sources) {
  std::vector<fs::path> paths;
  paths.reserve(sources.size());
  for (const PoseSource& source : sources) paths.push_back(source.path);
  return paths;
}

}  // namespace trajudge::jobs
