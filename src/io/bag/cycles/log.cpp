#include <algorithm>
#include <array>

#include "io/bag/cycles/conversion.hpp"
#include "io/bag/cycles/ego_track.hpp"
#include "io/bag/cycles/object_track.hpp"
#include "io/bag/cycles/risk_track.hpp"
#include "io/bag/cycles/route_track.hpp"
#include "io/bag/decode.hpp"
#include "io/bag/messages/lanelet_route.hpp"
#include "io/bag/messages/odometry.hpp"
#include "trajudge/io/bag_cycles.hpp"
#include "trajudge/io/topic_choice.hpp"

namespace trajudge::io {
namespace {

constexpr const char* validated_topic = "validated_trajectories";

struct Topics {
  std::size_t candidates = 0;
  std::optional<std::size_t> reports;
  std::optional<std::size_t> odometry;
  std::optional<std::size_t> route;
};

bool has_type(const Bag& bag, std::string_view type) {
  return std::ranges::count(bag.topics(), type, &BagTopic::type) > 0;
}

Topics choose_topics(const Bag& bag, const CycleLogOptions& options, Warnings& warnings) {
  const TopicRole candidates{
      "candidates", {msg::Candidates::type}, {validated_topic, "concatenated_trajectories"}};
  TopicRole reports{"reports", {msg::ValidationReports::type}};
  const TopicRole odometry{"odometry", {msg::Odometry::type}, {"localization/kinematic_state"}};
  const TopicRole route{"route", {msg::LaneletRoute::type}, {"planning/mission_planning/route"}};
  check_roles(options.topics,
              std::array{candidates, reports, odometry, route, ObjectTrack::role()});

  Topics topics{require_topic(bag, candidates, options.topics)};
  // A selector publishes NODE/output/... and NODE/debug/validation_reports.
  const std::string& name = bag.topics()[topics.candidates].name;
  reports.preferred = {name.substr(0, name.rfind("/output/")) + "/debug/validation_reports"};
  topics.reports = find_topic(bag, reports, options.topics);
  topics.odometry = find_topic(bag, odometry, options.topics);
  if (options.route) return topics;
  if (options.map) {
    topics.route = find_topic(bag, route, options.topics);
  } else if (std::ranges::any_of(bag.topics(), [](const BagTopic& topic) {
               return topic.type == msg::LaneletRoute::type && topic.count > 0;
             })) {
    warnings.add(
        fmt::format("{}: the bag has a route, but its centerline needs the map; add --map FILE.osm",
                    bag.path().string()));
  }
  return topics;
}

TopicSet set_of(std::optional<std::size_t> topic) { return topic ? TopicSet{*topic} : TopicSet{}; }

class BagCycleLog final : public CycleLog {
 public:
  BagCycleLog(const Bag& bag, const Topics& topics, const CycleLogOptions& options,
              Warnings& warnings)
      : BagCycleLog(bag, topics,
                    bag.read_together({{topics.candidates},
                                       set_of(topics.reports),
                                       set_of(topics.odometry),
                                       set_of(topics.route)}),
                    options, warnings) {}

  bool next(replay::Cycle& cycle) override {
    while (candidates_->next(message_)) {
      const msg::Candidates& message = decode(
          bag_, message_, [&](std::string_view data) -> auto& { return reader_.read(data); });
      converter_.convert(message, cycle.candidates);
      if (!risks_.grade(message_.log_time, message, cycle.candidates) && reports_are_cut_off()) {
        warnings_.add(fmt::format("{}: this cycle is left out, since the cut took its reports",
                                  bag_.locate(message_)));
        continue;
      }
      const std::string_view frame = frame_of(message);
      cycle.stamp = newest_stamp(message);
      cycle.ego = ego_.at(message_.log_time, frame);
      cycle.ego_stamp = ego_.stamp();
      cycle.driven = {};
      cycle.centerline = route_.at(message_.log_time, frame);
      const bool needs_scene = every_scene_ || cycle.lacks_risks();
      cycle.road = needs_scene ? route_.road() : nullptr;
      cycle.objects = needs_scene ? objects_.at(message_.log_time, cycle.stamp, frame) : nullptr;
      cycle.speed_limit.reset();
      return true;
    }
    return false;
  }

  double progress() const override { return candidates_->progress(); }
  std::string candidates_topic() const override { return topic_; }
  const BagMessage* candidates_message() const override { return &message_; }

 private:
  BagCycleLog(Bag bag, const Topics& topics, std::vector<std::unique_ptr<MessageStream>> streams,
              const CycleLogOptions& options, Warnings& warnings)
      : bag_(std::move(bag)),
        warnings_(warnings),
        topic_(bag_.topics()[topics.candidates].name),
        candidates_(std::move(streams[0])),
        risks_(bag_, topics.reports, std::move(streams[1]), topic_.ends_with(validated_topic),
               warnings),
        ego_(bag_, std::move(streams[2]), warnings),
        route_(bag_, topics.route, std::move(streams[3]), options, warnings),
        objects_(bag_, options.topics, warnings),
        every_scene_(options.every_scene) {}

  bool reports_are_cut_off() const {
    return bag_.cut_off() && bag_.end_time() - message_.log_time < RiskTrack::reach &&
           !risks_.has_report_since(message_.log_time) &&
           has_type(bag_, msg::ValidationReports::type);
  }

  Stamp newest_stamp(const msg::Candidates& message) const {
    if (message.candidates.empty()) return message_.log_time;
    const auto stamp = [](const msg::Candidate& candidate) { return candidate.header.stamp; };
    return stamp(std::ranges::max(message.candidates, {}, stamp));
  }

  /// The frame that the candidates name. Throws Error if they name several.
  std::string_view frame_of(const msg::Candidates& message) const {
    std::string_view frame;
    for (const msg::Candidate& candidate : message.candidates) {
      if (candidate.points.size() == 0) continue;
      if (frame.empty()) frame = candidate.header.frame;
      if (msg::same_frame(frame, candidate.header.frame)) continue;
      throw Error(fmt::format(
          "{}: the candidates are in different frames, {:?} and {:?}, so they cannot be compared; "
          "have every planner publish in the map's frame",
          bag_.locate(message_), frame, candidate.header.frame));
    }
    return frame;
  }

  Bag bag_;
  Warnings& warnings_;
  std::string topic_;
  std::unique_ptr<MessageStream> candidates_;
  RiskTrack risks_;
  EgoTrack ego_;
  RouteTrack route_;
  ObjectTrack objects_;
  bool every_scene_;
  BagMessage message_;
  msg::CandidatesReader reader_;
  BatchFromMessage converter_;
};

}  // namespace

std::unique_ptr<CycleLog> open_bag_cycle_log(const std::filesystem::path& path,
                                             const CycleLogOptions& options, Warnings& warnings) {
  const Bag bag(path, warnings);
  return std::make_unique<BagCycleLog>(bag, choose_topics(bag, options, warnings), options,
                                       warnings);
}

}  // namespace trajudge::io
