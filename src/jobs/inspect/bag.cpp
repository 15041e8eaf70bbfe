#include <algorithm>
#include <array>
#include <span>

#include "io/bag/messages/candidates.hpp"
#include "io/bag/messages/odometry.hpp"
#include "io/bag/messages/twist.hpp"
#include "io/poses/messages.hpp"
#include "jobs/inspect/inspector.hpp"
#include "trajudge/base/error.hpp"
#include "trajudge/base/text.hpp"
#include "trajudge/io/bag_survey.hpp"
#include "trajudge/io/motion_log.hpp"
#include "trajudge/io/pose_bag.hpp"

namespace trajudge::jobs {
namespace {

using io::BagTopic;
using Names = std::vector<std::string>;

/// Each source costs a pass over the bag.
constexpr std::size_t max_sources = 8;

/// Goals and initial guesses have the type of a pose too, but are no path.
constexpr std::size_t least_poses = 10;

Names topics_of(const io::Bag& bag, const Names& types, std::size_t least_count = 1) {
  Names names;
  for (const BagTopic& topic : bag.topics()) {
    if (topic.count >= least_count && std::ranges::count(types, topic.type) > 0) {
      names.push_back(topic.name);
    }
  }
  std::ranges::sort(names);
  return names;
}

/// Those of the parts that follow the survey.
io::TopicSet topics_read_again(const io::Bag& bag) {
  Names types = io::pose_message_types();
  std::erase(types, "nav_msgs/msg/Path");
  types.insert(types.end(), {io::msg::Twist::type, io::msg::Twist::stamped_type});
  io::TopicSet topics;
  for (std::size_t i = 0; i < bag.topics().size(); ++i) {
    const std::string& type = bag.topics()[i].type;
    if (io::is_tf_type(type) || std::ranges::count(types, type) > 0) topics.push_back(i);
  }
  return topics;
}

Stamp start_of(const io::Bag& bag, const io::BagSurvey& survey) {
  Stamp start = bag.end_time();
  for (const io::TopicSurvey& topic : survey.topics) {
    if (topic.recorded.count() > 0) start = std::min(start, topic.recorded.first());
  }
  return start;
}

void list_topics(Inspector& inspector, const io::Bag& bag, const io::BagSurvey& survey) {
  Inventory topics{"topics", {"topic", "type", "messages", "rate, Hz", "longest gap, s", "frames"}};
  std::size_t messages = 0;
  bool ros1 = false;
  for (std::size_t i = 0; i < bag.topics().size(); ++i) {
    const BagTopic& topic = bag.topics()[i];
    const std::set<std::string>& frames = survey.topics[i].frames;
    // Static transforms come in one burst, which has no rate.
    const Cadence recorded =
        topic.name.ends_with("tf_static") ? Cadence() : survey.topics[i].recorded;
    topics.rows.push_back({topic.name, topic.type, static_cast<std::size_t>(topic.count),
                           recorded.mean_rate(), recorded.longest_interval(),
                           fmt::format("{}", fmt::join(frames, ", "))});
    messages += topic.count;
    ros1 |= topic.encoding == "ros1";
  }
  std::ranges::sort(topics.rows, {}, [](const auto& row) { return std::get<std::string>(row[0]); });
  inspector.result.summary = fmt::format(
      "a ROS {} bag with {} on {} over {:.1f} s", ros1 ? 1 : 2, counted(messages, "message"),
      counted(topics.rows.size(), "topic"), to_seconds(bag.end_time() - start_of(bag, survey)));
  inspector.list(std::move(topics));

  Inventory transforms{"transforms",
                       {"parent", "child", "topic", "messages", "rate, Hz", "longest gap, s"}};
  for (const bool is_static : {false, true}) {
    for (const auto& [frames, transform] : survey.transforms) {
      if (transform.is_static != is_static) continue;
      const Cadence timed = is_static ? Cadence() : transform.stamps;
      transforms.rows.push_back({frames.second, frames.first, transform.topic,
                                 transform.stamps.count(), timed.mean_rate(),
                                 timed.longest_interval()});
    }
  }
  inspector.list(std::move(transforms));
}

void check_topics(Inspector& inspector, const io::Bag& bag, const io::BagSurvey& survey,
                  bool whole) {
  const Stamp start = start_of(bag, survey);
  Names silent;
  for (std::size_t i = 0; i < bag.topics().size(); ++i) {
    const BagTopic& topic = bag.topics()[i];
    const Cadence& recorded = survey.topics[i].recorded;
    if (topic.count == 0) silent.push_back(topic.name);
    // Commands pause whenever the robot has nothing to do.
    if (topic.type == io::msg::Twist::type || topic.type == io::msg::Twist::stamped_type) continue;
    inspector.check_cadence(topic.name, recorded, start);
    const double early = to_seconds(bag.end_time() - recorded.last());
    if (whole && recorded.steady() && early > std::max(2.0, 10 * *recorded.period())) {
      inspector.find(Severity::warning,
                     fmt::format("{}: stops {:.1f} s before the end", topic.name, early));
    }
  }
  if (silent.empty()) return;
  inspector.find(Severity::note, fmt::format("{} without messages, such as {}",
                                             counted(silent.size(), "topic"), silent.front()));
}

void check_transforms(Inspector& inspector, const io::BagSurvey& survey) {
  const std::pair<std::string, std::string>* before = nullptr;
  for (const auto& [frames, transform] : survey.transforms) {
    const auto& [child, parent] = frames;
    if (before && before->first == child) {
      inspector.find(Severity::problem, fmt::format("the frame {} has two parents, {} and {}",
                                                    child, before->second, parent));
    }
    before = &frames;
    if (transform.is_static) continue;
    inspector.check_cadence(fmt::format("{} → {}", parent, child), transform.stamps,
                            transform.stamps.first());
  }
}

/// The topics of each run of the detector: its own choice, or else each robot's.
std::vector<TopicChoice> motion_choices(const Inspector& inspector, const io::Bag& bag) {
  const TopicChoice given = inspector.topics_for({"command", "odometry"});
  const Names commands = topics_of(bag, {io::msg::Twist::type, io::msg::Twist::stamped_type});
  const Names odometry = topics_of(bag, {io::msg::Odometry::type});
  if (commands.empty() && odometry.empty()) return {};
  if (!given.empty() || (commands.size() < 2 && odometry.size() < 2)) return {given};
  try {
    Warnings left_to_the_detector;
    io::open_motion_log(bag.path(), {.bag = bag}, left_to_the_detector);
    return {given};
  } catch (const Error&) {
    std::vector<TopicChoice> choices;
    for (const std::string& name : commands.empty() ? odometry : commands) {
      TopicChoice& choice = choices.emplace_back();
      if (!commands.empty()) choice["command"] = name;
      if (odometry.empty()) continue;
      const auto shared_start = [&](const std::string& other) {
        return std::ranges::mismatch(name, other).in1 - name.begin();
      };
      choice["odometry"] = commands.empty() ? name : std::ranges::max(odometry, {}, shared_start);
    }
    return choices;
  }
}

/// The chain from the top of the TF tree to the robot's base, if that moves.
std::optional<std::string> base_chain(const io::BagSurvey& survey) {
  for (const std::string base : {"base_link", "base_footprint"}) {
    std::string top = base;
    std::string topic;
    for (std::size_t depth = 0; depth < survey.transforms.size(); ++depth) {
      const auto edge = survey.transforms.lower_bound({top, ""});
      if (edge == survey.transforms.end() || edge->first.first != top) break;
      top = edge->first.second;
      if (edge->second.stamps.count() >= least_poses && !edge->second.is_static)
        topic = edge->second.topic;
    }
    if (topic.empty()) continue;
    const bool usual = topic == "/tf" || topic == "tf";
    return fmt::format("{}:{}.{}{}", topic, top, base, usual ? "" : ':' + topic + "_static");
  }
  return std::nullopt;
}

/// The higher, the likelier that a source is the best one of its bag.
int trust_in(const PoseSeries& poses) {
  const std::string name = lower_case(poses.name);
  for (const std::string_view word : {"truth", "mocap", "vicon", "optitrack"}) {
    if (name.find(word) < name.size()) return 2;
  }
  if (name == "gt" || name.ends_with("/gt")) return 2;
  return poses.world_frame == "map" ? 1 : 0;
}

void check_pose_sources(Inspector& inspector, const io::Bag& bag, const io::BagSurvey& survey) {
  Names types = io::pose_message_types();
  std::erase(types, "nav_msgs/msg/Path");
  Names sources = topics_of(bag, types, least_poses);
  if (const auto chain = base_chain(survey)) sources.push_back(*chain);
  const auto named = inspector.job.topics.find("reference");
  if (named != inspector.job.topics.end()) {
    std::erase(sources, named->second);
    sources.insert(sources.begin(), named->second);
  }
  if (sources.size() > max_sources) {
    inspector.attempt("path", {"traj", inspector.file, "--all_topics"}, [&](Warnings& warnings) {
      warnings.add(
          fmt::format("only {} of {} sources of poses are checked", max_sources, sources.size()));
    });
    sources.resize(max_sources);
  }
  std::vector<PoseSeries> paths;
  for (const std::string& source : sources) {
    auto poses = check_path(inspector, source, [&](Warnings& warnings) {
      return io::read_bag_poses(bag, source, false, inspector.progress, warnings);
    });
    if (poses) paths.push_back(std::move(*poses));
  }
  const auto reference = named != inspector.job.topics.end()
                             ? std::ranges::find(paths, named->second, &PoseSeries::name)
                             : std::ranges::max_element(paths, {}, [](const PoseSeries& poses) {
                                 return std::pair(trust_in(poses), poses.size());
                               });
  for (const PoseSeries& estimate : paths) {
    if (reference == paths.end() || &estimate == &*reference) continue;
    compare_paths(inspector, *reference, estimate);
  }
  show_paths(inspector, std::move(paths));
}

}  // namespace

void inspect_bag(Inspector& inspector) {
  std::optional<io::Bag> bag;
  io::BagSurvey survey;
  const bool whole = inspector.attempt("reading", {}, [&](Warnings& warnings) {
    bag.emplace(inspector.job.file, warnings);
    bag->remember(topics_read_again(*bag));
    io::survey_bag(*bag, survey, inspector.progress, warnings);
  });
  if (!bag) return;
  list_topics(inspector, *bag, survey);
  if (!topics_of(*bag, {io::msg::Candidates::type}).empty()) check_ranking(inspector);
  for (const TopicChoice& topics : motion_choices(inspector, *bag)) {
    check_oscillation(inspector, {.topics = topics, .bag = bag});
  }
  check_pose_sources(inspector, *bag, survey);
  inspector.attempt("timing", {}, [&](Warnings&) { check_topics(inspector, *bag, survey, whole); });
  inspector.attempt("frames", {}, [&](Warnings&) { check_transforms(inspector, survey); });
}

}  // namespace trajudge::jobs
