#include "trajudge/report/pages/oscillation.hpp"

#include <fmt/format.h>

#include "report/pages/motion.hpp"
#include "report/pages/parts.hpp"
#include "trajudge/geometry/angle.hpp"
#include "trajudge/geometry/shape.hpp"
#include "trajudge/report/oscillation.hpp"

namespace trajudge::report {
namespace {

std::vector<Fact> facts(const critics::OscillationFindings& findings) {
  std::vector<Fact> facts{
      trouble_count("Episodes", findings.episodes.size()),
      {"Oscillating", fmt::format("{:.1f} s", oscillating_time(findings.episodes))},
      {"Duration", fmt::format("{:.1f} s", findings.duration)}};
  const critics::LoopTiming& timing = findings.timing;
  if (timing.command_rate)
    facts.push_back({"Command rate", fmt::format("{:.1f} Hz", *timing.command_rate)});
  if (timing.longest_gap)
    facts.push_back({"Longest gap", fmt::format("{:.2f} s", *timing.longest_gap)});
  if (timing.lag) facts.push_back({"Lag of odometry", fmt::format("{:.2f} s", *timing.lag)});
  return facts;
}

}  // namespace

struct OscillationPage::Record {
  std::vector<Stamp> origins;  ///< For each stretch, the stamp that the time axis counts from.
  double now = 0;
  MotionCharts charts;
  Thinner path{3};
  std::optional<std::pair<double, Pose2>> last_pose;
  bool twists_measured = false;

  void advance_to(Stamp stamp, std::size_t stretch) {
    if (origins.empty()) {
      // As on the terminal: a date says little, but a simulation's clock is the user's own.
      origins.push_back(stamp > std::chrono::days(365) ? stamp : Stamp{});
      now = to_seconds(stamp - origins.back());
    }
    if (stretch == origins.size()) {
      origins.push_back(stamp - stamp_from_seconds(now));
      last_pose.reset();
      path.add({now, gap, gap});
    }
    now = std::max(now, to_seconds(stamp - origins.back()));
  }

  void add_pose(const Pose2& pose) {
    path.add({now, pose.x, pose.y});
    if (last_pose && !twists_measured) {
      const auto& [then, before] = *last_pose;
      if (now == then) return;
      const Point2 step = unrotated(pose.position() - before.position(), unit_vector(before.yaw));
      const double rate = 1 / (now - then);
      charts.add_odometry(now,
                          {rate * step.x, rate * step.y, rate * wrap_angle(pose.yaw - before.yaw)});
    }
    last_pose = {now, pose};
  }
};

OscillationPage::OscillationPage() : record_(std::make_unique<Record>()) {}

OscillationPage::~OscillationPage() = default;

void OscillationPage::add(const io::MotionRecord& record, std::size_t stretch) {
  record_->advance_to(record.stamp, stretch);
  if (record.command) record_->charts.add_command(record_->now, *record.command);
  if (record.twist) {
    record_->twists_measured = true;
    record_->charts.add_odometry(record_->now, *record.twist);
  }
  if (record.pose) record_->add_pose(*record.pose);
}

void OscillationPage::add(const replay::CriticStep& step) {
  record_->charts.add_bans(record_->now, step.before);
}

Section OscillationPage::finish(const critics::OscillationFindings& findings,
                                const std::string& subject) {
  std::vector<Span> spans;
  for (const critics::Episode& episode : findings.episodes) {
    const Stamp origin = record_->origins.at(episode.stretch);
    spans.push_back({to_seconds(episode.start - origin), to_seconds(episode.end - origin)});
    record_->charts.add_episode(episode, spans.back());
  }
  Section section{
      .title = "Oscillation in " + subject,
      .conclusion = spans.empty() ? fmt::format("No oscillation in {:.1f} s.", findings.duration)
                                  : episodes_phrase(findings.episodes, spans) + '.',
      .facts = facts(findings),
      .timeline = record_->charts.charts(record_->twists_measured ? "odometry" : "from poses")};
  const Trace path = record_->path.trace();
  if (!path.points.empty()) {
    section.map = {.title = "From above",
                   .layers = {{"driven", Colour::ink, Pen::thin, Layer::Role::subject, {path}}}};
  }
  const bool restarts = record_->origins.size() > 1;
  show_episodes(section, findings.episodes, spans, restarts ? Stamp{} : record_->origins[0], path);
  if (restarts) {
    section.notes.emplace_back(
        "The log's clock jumps back. The charts put its stretches end to end; the table gives its "
        "own times.");
  } else if (record_->origins[0] != Stamp{}) {
    section.notes.push_back(
        fmt::format("Times count from {} s.", format_seconds(record_->origins[0])));
  }
  return section;
}

}  // namespace trajudge::report
