#include "trajudge/report/comparison.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "report/pages/parts.hpp"
#include "trajudge/io/json_writer.hpp"
#include "trajudge/report/text.hpp"
#include "trajudge/report/thinning.hpp"

namespace trajudge::report {
namespace {

using replay::ComparedCycle;
using replay::Comparison;

constexpr std::size_t changes_on_screen = 10;

double real(std::size_t count) { return static_cast<double>(count); }

std::string conclusion(const Comparison& comparison) {
  const std::string cycles = counted(comparison.cycles, "cycle");
  if (comparison.changed == 0) return fmt::format("The winner changes in none of {}.", cycles);
  return fmt::format("The winner changes in {} of {}: {} toward more risk, {} toward less.",
                     comparison.changed, cycles, comparison.riskier, comparison.safer);
}

Table parameter_table(std::span<const ParameterChange> parameters) {
  Table table({{"parameter"}, {"before"}, {"after"}});
  for (const auto& [key, before, after] : parameters) table.add_row({key, before, after});
  return table;
}

Table effect_table(const Comparison& comparison) {
  Table table(
      {{"winners"}, {"before", Align::right}, {"after", Align::right}, {"change", Align::right}});
  const auto add = [&](const char* name, double before, double after, int digits) {
    table.add_row({name, fmt::format("{:.{}f}", before, digits),
                   fmt::format("{:.{}f}", after, digits),
                   fmt::format("{:+.{}f}", after - before, digits)});
  };
  const Comparison::Side& before = comparison.before;
  const Comparison::Side& after = comparison.after;
  add("switches", real(before.switches), real(after.switches), 0);
  add("unsafe", real(before.unsafe), real(after.unsafe), 0);
  add("speed (m/s)", before.ride.speed, after.ride.speed, 3);
  add("lateral acceleration (m/s²)", before.ride.lateral_acceleration,
      after.ride.lateral_acceleration, 3);
  add("jerk (m/s³)", before.ride.jerk, after.ride.jerk, 3);
  return table;
}

/// Those toward more risk come first.
Table change_table(std::vector<ComparedCycle> changes, std::size_t most) {
  std::ranges::sort(changes, {}, [](const ComparedCycle& change) {
    return std::pair(change.after.risk <= change.before.risk, change.index);
  });
  changes.resize(std::min(changes.size(), most));
  Table table({{"cycle", Align::right}, {"before"}, {"after"}, {"risk"}, {"decided by"}});
  for (const auto& [index, stamp, before, after, reason] : changes) {
    std::string risk(to_string(before.risk));
    if (after.risk != before.risk) risk += fmt::format(" → {}", to_string(after.risk));
    table.add_row({fmt::to_string(index), before.id, after.id, risk, reason});
  }
  return table;
}

void write_side(io::JsonWriter& json, const char* name, const Comparison::Side& side) {
  json.key(name).begin_object().field("switches", side.switches).field("unsafe", side.unsafe);
  json.field("speed", side.ride.speed).field("jerk", side.ride.jerk);
  json.field("lateral_acceleration", side.ride.lateral_acceleration).end_object();
}

}  // namespace

std::string comparison_text(const Comparison& comparison,
                            std::span<const ParameterChange> parameters) {
  std::string text = fmt::format(
      "{}\n\n{}\n{}", conclusion(comparison),
      parameters.empty() ? "No parameter differs.\n" : parameter_table(parameters).text(),
      effect_table(comparison).text());
  if (comparison.changed > 0) {
    text += '\n' + change_table(comparison.changes, changes_on_screen).text();
  }
  if (comparison.changed > changes_on_screen) {
    text += fmt::format("  and {} more; see --json or --report\n",
                        comparison.changed - changes_on_screen);
  }
  return text;
}

std::string comparison_json(const Comparison& comparison,
                            std::span<const ParameterChange> parameters, const std::string& log,
                            bool timing) {
  io::JsonWriter json;
  json.begin_object().field("log", log).key("summary").begin_object();
  for (const Figure& figure : comparison_figures(comparison)) json.field(figure.key, figure.value);
  json.end_object();
  if (timing) json.field("compute_us", 1e6 * to_seconds(comparison.compute_time));
  write_side(json, "before", comparison.before);
  write_side(json, "after", comparison.after);
  json.key("parameters").begin_array();
  for (const auto& [key, before, after] : parameters) {
    json.begin_object().field("key", key).field("before", before).field("after", after);
    json.end_object();
  }
  json.end_array().key("changes").begin_array();
  for (const auto& [index, stamp, before, after, reason] : comparison.changes) {
    json.begin_object().field("cycle", index).field("stamp", stamp);
    json.field("before", before.id).field("risk_before", to_string(before.risk));
    json.field("after", after.id).field("risk_after", to_string(after.risk));
    json.field("reason", reason).end_object();
  }
  return std::string(json.end_array().end_object().end_line().text());
}

Figures comparison_figures(const Comparison& comparison) {
  const Comparison::Side& before = comparison.before;
  const Comparison::Side& after = comparison.after;
  return {{"cycles", real(comparison.cycles)},
          {"changed", real(comparison.changed)},
          {"riskier", real(comparison.riskier)},
          {"safer", real(comparison.safer)},
          {"added_unsafe", real(after.unsafe) - real(before.unsafe)},
          {"added_switches", real(after.switches) - real(before.switches)},
          {"lost_speed", before.ride.speed - after.ride.speed},
          {"added_lateral", after.ride.lateral_acceleration - before.ride.lateral_acceleration},
          {"added_jerk", after.ride.jerk - before.ride.jerk}};
}

struct ComparisonPage::Timeline {
  /// The two columns from `first` on.
  Chart chart(std::string label, std::size_t first, Pen pen = Pen::line) const {
    return {.y_label = std::move(label),
            .series = {winners.series({"before", Colour::blue, pen}, first),
                       winners.series({"after", Colour::orange, pen}, first + 1)},
            .bands = {riskier}};
  }

  CycleClock clock;
  Thinner winners{9};  ///< Time, then risk, speed, lateral acceleration and jerk in pairs.
  Bands riskier{"toward more risk"};
};

ComparisonPage::ComparisonPage() : timeline_(std::make_unique<Timeline>()) {}
ComparisonPage::~ComparisonPage() = default;

void ComparisonPage::add(const ComparedCycle& step) {
  const auto& [index, stamp, before, after, reason] = step;
  const double time = timeline_->clock.advance_to(stamp);
  timeline_->winners.add({time, static_cast<double>(before.risk), static_cast<double>(after.risk),
                          before.ride.speed, after.ride.speed, before.ride.lateral_acceleration,
                          after.ride.lateral_acceleration, before.ride.jerk, after.ride.jerk});
  if (after.risk > before.risk) {
    add_span(timeline_->riskier.spans, {time, time + timeline_->clock.period()});
  }
}

Section ComparisonPage::finish(const Comparison& comparison,
                               std::span<const ParameterChange> parameters,
                               const std::string& log) const {
  Chart risk = timeline_->chart("Winner's risk", 1, Pen::steps);
  risk.lanes.assign(risk_level_names.begin(), risk_level_names.end());
  Section section{.title = "A change of parameters on " + log,
                  .conclusion = conclusion(comparison),
                  .facts = {{"Cycles", fmt::to_string(comparison.cycles)},
                            {"Changed winners", fmt::to_string(comparison.changed)},
                            trouble_count("Toward more risk", comparison.riskier),
                            {"Toward less risk", fmt::to_string(comparison.safer)}},
                  .views = {listing_of("Parameters", parameter_table(parameters)),
                            listing_of("Effect", effect_table(comparison)), risk,
                            timeline_->chart("Winner's speed (m/s)", 3),
                            timeline_->chart("Winner's lateral acceleration (m/s²)", 5),
                            timeline_->chart("Winner's jerk (m/s³)", 7)}};
  if (comparison.changed > 0) {
    section.views.emplace_back(
        listing_of("Changed winners", change_table(comparison.changes, comparison.changed)));
  }
  if (comparison.changed > comparison.changes.size()) {
    section.notes.push_back(
        fmt::format("Of the changed winners, {} are listed.", comparison.changes.size()));
  }
  timeline_->clock.add_note(section);
  return section;
}

}  // namespace trajudge::report
