#include "trajudge/report/pages/rank.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "report/pages/parts.hpp"
#include "report/pages/rank_frame.hpp"
#include "trajudge/report/rank_cycle.hpp"
#include "trajudge/report/text.hpp"
#include "trajudge/report/thinning.hpp"

namespace trajudge::report {
namespace {

using replay::RankSummary;

constexpr std::size_t max_lanes = 8;

bool is_alarming(rank::Status status) {
  return status == rank::Status::unsafe || status == rank::Status::no_candidate;
}

std::string conclusion(const RankSummary& summary) {
  if (summary.wins.empty()) return "No cycle has a valid candidate.";
  const auto& [id, wins] = *std::ranges::max_element(
      summary.wins, {}, [](const auto& entry) { return entry.second.count; });
  std::string text = fmt::format(
      "{} won {} of {}; the winner {}. ", id, wins.count, counted(summary.cycles, "cycle"),
      summary.changes == 0
          ? "never changed"
          : "changed " + (summary.changes == 1 ? "once" : counted(summary.changes, "time")));
  std::vector<std::string> troubles;
  const auto tell = [&](const replay::CycleSet& cycles, std::string_view what) {
    if (cycles.count == 0) return;
    troubles.push_back(fmt::format("{} {}, from cycle {}", counted(cycles.count, "cycle"), what,
                                   cycles.stretches[0].first));
  };
  tell(summary.unsafe, "had an unsafe winner");
  tell(summary.no_candidate, "had no valid candidate");
  tell(summary.unchecked, "could not be checked for collisions");
  return text + (troubles.empty() ? "No winner was unsafe."
                                  : fmt::format("{}.", fmt::join(troubles, "; ")));
}

/// A value that changes now and then. Only its changes are kept, so each stays at its own time.
class Steps {
 public:
  void add(double time, double value) {
    const bool same = value == value_ || (std::isnan(value) && std::isnan(value_));
    if (!same && !changes_.empty()) changes_.add({time_, value_});
    if (!same || changes_.empty()) changes_.add({time, value});
    time_ = time;
    value_ = value;
  }

  Series series(Colour colour) const {
    Thinner all = changes_;
    all.add({time_, value_});
    return all.series({.colour = colour, .pen = Pen::steps});
  }

 private:
  Thinner changes_{2};
  double time_ = 0;
  double value_ = gap;
};

/// The winner of each cycle as a lane of a chart. Which ids get one is known only at the end.
class WinnerLanes {
 public:
  void add(double time, const std::string* id) {
    auto known = id ? numbers_.find(*id) : numbers_.end();
    if (id != nullptr && known == numbers_.end() && numbers_.size() < RankSummary::max_kinds) {
      known = numbers_.emplace(*id, static_cast<double>(numbers_.size())).first;
    }
    const double number = known == numbers_.end() ? -1 : known->second;
    winners_.add(time, id ? number : gap);
  }

  Chart chart(const RankSummary& summary) const {
    std::vector<std::pair<std::size_t, std::string>> by_wins;
    by_wins.reserve(summary.wins.size());
    for (const auto& [id, wins] : summary.wins) by_wins.emplace_back(wins.count, id);
    std::ranges::sort(by_wins);
    Chart chart{.y_label = "Winner", .series = {winners_.series(Colour::blue)}};
    if (by_wins.size() > max_lanes) {
      by_wins.erase(by_wins.begin(), by_wins.end() - (max_lanes - 1));
      chart.lanes.emplace_back("(others)");
    }
    std::map<double, double> lane_of;
    for (const auto& [wins, id] : by_wins) {
      if (numbers_.contains(id)) lane_of[numbers_.at(id)] = static_cast<double>(chart.lanes.size());
      chart.lanes.push_back(id);
    }
    for (double& winner : chart.series[0].y) winner = std::isnan(winner) ? gap : lane_of[winner];
    return chart;
  }

 private:
  std::map<std::string, double> numbers_;
  Steps winners_;
};

}  // namespace

class RankPage::Recorder {
 public:
  explicit Recorder(rank::RankerParameters parameters) : parameters_(std::move(parameters)) {}

  void add(const replay::RankedCycle& step) {
    const rank::RankerResult& result = step.result;
    const double time = clock_.advance_to(step.cycle.stamp);
    const rank::ScoredTrajectory* best = result.best_trajectory_info();
    winners_.add(time, best ? &step.cycle.candidates.info(*result.best_index).id : nullptr);
    margins_.add({time, result.margin ? result.margin->score : gap});
    risks_.add(time, best ? static_cast<double>(best->risk) : gap);
    position_ = position_in(step).value_or(position_);
    if (step.cycle.ego) driven_.add({time, position_.x, position_.y});
    if (is_alarming(last_status_)) add_span(alarms_.spans, {last_time_, time});
    if (is_alarming(result.status)) add_span(alarms_.spans, {time, time});

    Film::Kind kind = is_alarming(result.status) ? Film::Kind::alarm_lasts : Film::Kind::ordinary;
    if (step.change) kind = Film::Kind::event;
    if (is_alarming(result.status) && result.status != last_status_)
      kind = Film::Kind::alarm_begins;
    film_.offer(kind, [&] { return frame(step, time, kind); });
    last_status_ = result.status;
    last_time_ = time;
  }

  Section finish(const RankSummary& summary, const std::string& subject) {
    Section section{.title = "Ranking of " + subject,
                    .conclusion = conclusion(summary),
                    .facts = {{"Cycles", fmt::to_string(summary.cycles)},
                              {"Duration", fmt::format("{:.1f} s", summary.elapsed)},
                              {"Candidates", fmt::to_string(summary.candidates)},
                              {"Changes of winner", fmt::to_string(summary.changes)},
                              trouble_count("Unsafe cycles", summary.unsafe.count),
                              trouble_count("Invalid candidates", summary.invalid_candidates())},
                    .film = std::move(film_),
                    .map = Map{.title = "From above", .value_label = "score"}};
    if (!driven_.empty()) {
      section.map->layers.push_back(
          {"driven", Colour::ink, Pen::thin, Layer::Role::context, {driven_.trace()}});
    }
    if (summary.cycles > 1) section.timeline = timeline(summary);
    clock_.add_note(section);
    return section;
  }

 private:
  Frame frame(const replay::RankedCycle& step, double time, Film::Kind kind) {
    const std::vector<std::size_t> order = order_of_merit(step.result);
    Frame frame{.time = time,
                .name = fmt::format("Cycle {} at {:.1f} s", step.index, time),
                .caption = verdict(step) + '.',
                .alarming = is_alarming(step.result.status),
                .anchor = position_,
                .backdrop = road_.around(step.cycle, position_),
                .layers = scene_layers(step, order, parameters_.vehicle),
                .listings = {candidate_listing(step, order, parameters_)}};
    frame.listings[0].title += fmt::format(", at stamp {} s", format_seconds(step.cycle.stamp));
    if (const auto& change = step.change) {
      frame.event =
          fmt::format("{} takes over from {} ({})", change->to, change->from, reason_for(*change));
      frame.caption = frame.event + (frame.alarming ? ". " + frame.caption : ".");
    }
    if (kind == Film::Kind::alarm_begins) frame.event = verdict(step);
    return frame;
  }

  std::vector<Chart> timeline(const RankSummary& summary) const {
    Chart risk{.y_label = "Winner's risk", .series = {risks_.series(Colour::purple)}};
    double highest = 1;
    for (const double level : risk.series[0].y) highest = std::max(highest, level);
    risk.lanes.assign(risk_level_names.begin(),
                      risk_level_names.begin() + static_cast<int>(highest) + 1);
    const Chart margin{.y_label = "Margin over the runner-up (score)",
                       .series = {margins_.series({.colour = Colour::green})}};
    std::vector<Chart> charts{winners_.chart(summary), margin, risk};
    for (Chart& chart : charts) chart.bands = {alarms_};
    charts[0].bands[0].name = summary.no_candidate.count > 0 ? "unsafe, or no candidate" : "unsafe";
    return charts;
  }

  rank::RankerParameters parameters_;
  CycleClock clock_;
  Film film_;
  RoadBackdrop road_;
  WinnerLanes winners_;
  Thinner margins_{2};
  Steps risks_;
  Thinner driven_{3};
  Bands alarms_;
  Point2 position_;
  rank::Status last_status_ = rank::Status::ok;
  double last_time_ = 0;
};

RankPage::RankPage(const rank::RankerParameters& parameters)
    : recorder_(std::make_unique<Recorder>(parameters)) {}

RankPage::~RankPage() = default;

void RankPage::add(const replay::RankedCycle& step) { recorder_->add(step); }

Section RankPage::finish(const RankSummary& summary, const std::string& subject) {
  return recorder_->finish(summary, subject);
}

}  // namespace trajudge::report
