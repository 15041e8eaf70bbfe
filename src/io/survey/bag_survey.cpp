#include "trajudge/io/bag_survey.hpp"

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <ranges>

#include "io/bag/decode.hpp"
#include "io/poses/messages.hpp"
#include "trajudge/base/text.hpp"

namespace trajudge::io {
namespace {

enum class Content : std::uint8_t { unknown, header, transforms };

/// Older ROS 2 bags have no definitions, so there the usual types are known by name.
bool begins_with_header(const BagTopic& topic) {
  for (const auto part : std::views::split(topic.definition, '\n')) {
    std::string_view line(part.begin(), part.end());
    line = trimmed(line.substr(0, line.find('#')));
    const bool is_field = !line.empty() && line.find('=') == std::string_view::npos;
    if (is_field) return line.substr(0, line.find_first_of(" \t")).ends_with("Header");
  }
  return std::ranges::any_of(std::array{"Stamped", "/Odometry", "/Path", "/OccupancyGrid", "/Imu",
                                        "/LaserScan", "/PointCloud2", "/Image", "/NavSatFix",
                                        "/JointState", "/PredictedObjects", "/LaneletRoute"},
                             [&](std::string_view ending) { return topic.type.ends_with(ending); });
}

Content content_of(const BagTopic& topic) {
  if (topic.encoding != "cdr" && topic.encoding != "ros1") return Content::unknown;
  if (is_tf_type(topic.type)) return Content::transforms;
  return begins_with_header(topic) ? Content::header : Content::unknown;
}

void add_transforms(CdrReader& cdr, const std::string& topic, BagSurvey& survey) {
  for (std::size_t left = cdr.length(sizeof(msg::Pose)); left > 0; --left) {
    const msg::Header header = msg::read_header(cdr);
    const std::pair<std::string, std::string> frames(without_slash(cdr.string()),
                                                     without_slash(header.frame));
    msg::read_pose(cdr);
    auto found = survey.transforms.find(frames);
    if (found == survey.transforms.end()) {
      if (survey.transforms.size() == BagSurvey::max_transforms) continue;
      found = survey.transforms.try_emplace(frames, topic, topic.ends_with("static")).first;
    }
    found->second.stamps.add(header.stamp);
  }
}

}  // namespace

void survey_bag(const Bag& bag, BagSurvey& survey, FunctionRef<void(double)> progress,
                Warnings& warnings) {
  const std::vector<BagTopic>& topics = bag.topics();
  survey.topics.resize(topics.size());
  std::vector<Content> contents(topics.size());
  std::ranges::transform(topics, contents.begin(), content_of);
  TopicSet all(topics.size());
  std::iota(all.begin(), all.end(), 0);

  const auto stream = bag.read(all);
  for (BagMessage message; stream->next(message);) {
    progress(stream->progress());
    TopicSurvey& topic = survey.topics[message.topic];
    topic.recorded.add(message.log_time);
    Content& content = contents[message.topic];
    if (content == Content::unknown) continue;
    try {
      decode(bag, message, [&](CdrReader& cdr) {
        if (content == Content::transforms) {
          add_transforms(cdr, topics[message.topic].name, survey);
        } else if (const auto frame = without_slash(msg::read_header(cdr).frame);
                   !frame.empty() && topic.frames.size() < TopicSurvey::max_frames) {
          topic.frames.insert(std::string(frame));
        }
      });
    } catch (const Error& error) {
      warnings.add(error.what());
      content = Content::unknown;
    }
  }
}

}  // namespace trajudge::io
