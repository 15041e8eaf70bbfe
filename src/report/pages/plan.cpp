#include "trajudge/report/pages/plan.hpp"

#include <fmt/format.h>

#include "report/pages/motion.hpp"
#include "report/pages/parts.hpp"
#include "report/pages/plan_frame.hpp"
#include "trajudge/report/drive.hpp"
#include "trajudge/report/text.hpp"

namespace trajudge::report {
namespace {

using replay::DriveResult;

Map costmap_view(const critics::WorldCostmap& world) {
  const critics::Costmap& costs = world.costs();
  return {.title = "Costmap and candidates",
          .value_label = "total",
          .dark_is_low = true,
          .raster = Raster{{costs.origin.x, costs.origin.y},
                           costs.resolution,
                           static_cast<std::size_t>(costs.width),
                           costs.cells}};
}

std::vector<Fact> drive_facts(const DriveResult& drive) {
  if (drive.status == replay::DriveStatus::no_path) return {};
  const bool far = drive.clearance >= DriveResult::max_clearance;
  return {
      {"Time", fmt::format("{:.2f} s", drive.time)},
      {"Driven", fmt::format("{:.2f} m", drive.length)},
      {"Path", fmt::format("{:.2f} m", drive.path_length)},
      {"Clearance of the centre", fmt::format("{}{:.2f} m", far ? "over " : "", drive.clearance)},
      trouble_count("Episodes", drive.episodes.size()),
      trouble_count("Cycles with nothing legal", drive.cycles.no_legal),
      trouble_count("Recoveries", drive.recoveries)};
}

}  // namespace

struct PlanPage::Record {
  CycleClock clock;
  Film film;
  MotionCharts charts;
  Bands stuck{"nothing legal", Colour::grey};
  std::string first_verdict;
  bool was_stuck = false;
  double last_time = 0;

  Section section(std::string title, const critics::WorldCostmap& world, std::size_t cycles) {
    Section section{.title = std::move(title), .film = std::move(film), .map = costmap_view(world)};
    if (cycles > 1) section.timeline = charts.charts();
    for (Chart& chart : section.timeline) chart.bands.push_back(stuck);
    clock.add_note(section);
    section.notes.emplace_back(
        "Of over 150 candidates, the map shows the best and an even sample.");
    return section;
  }
};

PlanPage::PlanPage() : record_(std::make_unique<Record>()) {}

PlanPage::~PlanPage() = default;

void PlanPage::add(const replay::PlannedCycle& cycle) {
  const critics::PlanResult& result = cycle.result;
  const double time = record_->clock.advance_to(cycle.query.now);
  record_->charts.add_command(time, result.command);
  record_->charts.add_odometry(time, cycle.query.velocity);
  record_->charts.add_bans(time, result.bans);
  if (cycle.index == 0) record_->first_verdict = plan_verdict(result);
  if (!result.best)
    add_span(record_->stuck.spans, {record_->was_stuck ? record_->last_time : time, time});

  Film::Kind kind = Film::Kind::ordinary;
  if (!result.best) kind = record_->was_stuck ? Film::Kind::alarm_lasts : Film::Kind::alarm_begins;
  record_->film.offer(kind, [&] {
    Frame frame = plan_frame(cycle);
    frame.time = time;
    frame.name = fmt::format("Cycle {} at {:.2f} s", cycle.index, time);
    if (kind == Film::Kind::alarm_begins) frame.event = frame.caption;
    return frame;
  });
  record_->was_stuck = !result.best;
  record_->last_time = time;
}

Section PlanPage::finish(const replay::PlanSummary& summary, const critics::WorldCostmap& world,
                         const std::string& subject) {
  Section section = record_->section("Planning for " + subject, world, summary.cycles);
  if (summary.cycles == 1) {
    section.conclusion = record_->first_verdict;
    return section;
  }
  section.conclusion =
      summary.no_legal == 0
          ? fmt::format("Each of the {} cycles has a legal command.", summary.cycles)
          : fmt::format("No trajectory is legal in {} of {} cycles.", summary.no_legal,
                        summary.cycles);
  section.facts = {{"Cycles", fmt::to_string(summary.cycles)},
                   trouble_count("With nothing legal", summary.no_legal),
                   {"With a tie", fmt::to_string(summary.ties)},
                   {"Rejected candidates", fmt::to_string(summary.rejected)}};
  return section;
}

Section PlanPage::finish(std::span<const replay::Trial> trials, const replay::Course& course,
                         const std::string& subject) {
  const DriveResult& drive = trials.front().result;
  std::vector<Span> spans;
  for (const critics::Episode& episode : drive.episodes) {
    spans.push_back({to_seconds(episode.start), to_seconds(episode.end)});
    record_->charts.add_episode(episode, spans.back());
  }
  Section section = record_->section("Drive on " + subject, course.world(), drive.cycles.cycles);
  section.conclusion =
      (trials.size() > 1 ? fmt::format("The best of {} drives is shown. ", trials.size()) : "") +
      drive_verdict(drive);
  if (!spans.empty())
    section.conclusion += fmt::format(" {}.", episodes_phrase(drive.episodes, spans));
  section.facts = drive_facts(drive);

  Thinner driven(3);
  for (const replay::DriveStep& step : drive.steps)
    driven.add({to_seconds(step.time), step.pose.x, step.pose.y});
  const Trace path = driven.trace();
  std::vector<Layer>& layers = section.map->layers;
  if (drive.steps.empty()) {
    layers = {{"start",
               Colour::blue,
               Pen::rings,
               Layer::Role::subject,
               {{{course.start().position()}, "start"}}},
              {"goal",
               Colour::green,
               Pen::rings,
               Layer::Role::subject,
               {{{course.goal().position()}, "goal"}}}};
  } else {
    layers = {{"global path",
               Colour::blue,
               Pen::dashed,
               Layer::Role::subject,
               {{positions_of(course.path(), default_points)}}},
              {"driven", Colour::ink, Pen::thin, Layer::Role::subject, {path}}};
  }
  show_episodes(section, drive.episodes, spans, {}, path);
  if (!drive.steps.empty()) {
    // The film's map follows the robot, so the whole way gets one of its own.
    Map overview = *section.map;
    overview.title = "The whole drive";
    section.views.emplace_back(std::move(overview));
    for (Layer& layer : layers) layer.role = Layer::Role::context;
  }
  if (trials.size() > 1)
    section.views.emplace_back(listing_of("All drives, best first", sweep_table(trials)));
  if (!drive.rejections.empty())
    section.views.emplace_back(listing_of("Rejections in all cycles", rejections_table(drive)));
  return section;
}

}  // namespace trajudge::report
