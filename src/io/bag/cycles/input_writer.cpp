#include <map>

#include "io/bag/cdr_writer.hpp"
#include "io/bag/cycles/conversion.hpp"
#include "io/bag/mcap/writer.hpp"
#include "io/bag/messages/definitions.hpp"
#include "io/bag/messages/lanelet_route.hpp"
#include "io/bag/messages/odometry.hpp"
#include "io/bag/messages/validation_reports.hpp"
#include "trajudge/io/bag_cycles.hpp"

namespace trajudge::io {

struct BagCycleWriter::State {
  explicit State(const std::filesystem::path& path) : file(path) {}

  template <class Message>
  void publish(std::string_view topic, Stamp log_time, const Message& message) {
    if (!topics.contains(topic)) {
      topics[topic] = file.add_topic(topic, Message::type, msg::definition_of(Message::type));
    }
    cdr.begin();
    msg::write(cdr, message);
    file.write(topics[topic], log_time, cdr.message());
  }

  mcap::Writer file;
  std::map<std::string_view, std::uint16_t> topics;
  MessageFromBatch converter;
  CdrWriter cdr;
};

BagCycleWriter::BagCycleWriter(const std::filesystem::path& path)
    : state_(std::make_unique<State>(path)) {}

BagCycleWriter::~BagCycleWriter() = default;

void BagCycleWriter::write(const replay::Cycle& cycle) {
  if (const std::optional<EgoState>& ego = cycle.ego) {
    state_->publish("/localization/kinematic_state", cycle.stamp,
                    msg::Odometry{.header = {cycle.stamp, "map"},
                                  .child_frame = "base_link",
                                  .pose = msg::Pose::in_plane(ego->x, ego->y, ego->yaw),
                                  .linear = {ego->v, 0, 0}});
  }
  const msg::Candidates& candidates = state_->converter.convert(cycle.candidates);
  state_->publish("/planning/generator/candidate_trajectories", cycle.stamp, candidates);

  msg::ValidationReports reports;
  for (std::size_t i = 0; i < cycle.candidates.size(); ++i) {
    const CandidateInfo& info = cycle.candidates.info(i);
    if (!info.risk) continue;
    reports.reports.push_back({info.stamp, candidates.candidates[i].generator_id, info.generator,
                               static_cast<std::uint8_t>(*info.risk)});
  }
  if (reports.reports.empty()) return;
  state_->publish("/planning/trajectory_selector/debug/validation_reports", cycle.stamp, reports);
}

void BagCycleWriter::write_route(Stamp stamp, const Route& route) {
  state_->publish("/planning/mission_planning/route", stamp,
                  msg::LaneletRoute{{stamp, "map"}, route});
}

void BagCycleWriter::commit() { state_->file.commit(); }

}  // namespace trajudge::io
