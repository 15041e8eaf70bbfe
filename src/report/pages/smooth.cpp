#include "trajudge/report/pages/smooth.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "base/interruption.hpp"
#include "report/pages/parts.hpp"
#include "trajudge/geometry/angle.hpp"
#include "trajudge/report/thinning.hpp"

namespace trajudge::report {
namespace {

using smooth::max_order;
using smooth::Outcome;

/// A joint, or a coordinate of the base.
struct Channel {
  std::string name;
  std::string unit;
  std::optional<std::size_t> joint;
  std::vector<double> before;
  std::vector<double> after;
};

std::string joint_name(const Outcome& outcome, std::size_t joint) {
  const std::string& name = outcome.options.joint(joint).name;
  return name.empty() ? outcome.options.joint_label(joint) : name;
}

Channel joint_channel(const Outcome& outcome, std::size_t joint) {
  Channel channel{joint_name(outcome, joint), "rad or m", joint, outcome.input.view().joint(joint),
                  outcome.output().joint(joint)};
  if (!outcome.options.joint(joint).continuous) return channel;
  for (std::size_t k = 0; k < channel.before.size(); ++k) {
    channel.before[k] = channel.after[k] + wrap_angle(channel.before[k] - channel.after[k]);
  }
  return channel;
}

Channel base_channel(const Outcome& outcome, std::string name, double Vector3::* coordinate) {
  Channel channel{std::move(name), "m"};
  for (const Pose& pose : outcome.input.base)
    channel.before.push_back(pose.translation.*coordinate);
  for (const Pose& pose : outcome.result.base)
    channel.after.push_back(pose.translation.*coordinate);
  return channel;
}

/// A limit far from the data is left out, since it would flatten the lines.
void add_limits(Chart& chart, const smooth::Limits& limits, std::size_t order) {
  const Series after = chart.series[1];
  if (after.y.empty()) return;
  const auto [low, high] = std::ranges::minmax(after.y);
  for (const double limit : {limits.lowest(order), limits.highest(order)}) {
    if (limit < low - (high - low) || limit > high + (high - low)) continue;
    chart.series.push_back({limit == limits.lowest(order) ? "lower limit" : "upper limit",
                            Colour::ink,
                            Pen::dashed,
                            {after.x.front(), after.x.back()},
                            {limit, limit}});
  }
}

class SmoothSection {
 public:
  explicit SmoothSection(const Outcome& outcome)
      : outcome_(outcome),
        times_(outcome.input.t),
        change_(times_.size()),
        glitches_(outcome.options.reject_glitches ? outcome.result.set_aside
                                                  : outcome.assessment.suspects) {
    for (double& time : times_) time -= outcome.input.t[0];
    for (std::size_t order = 0; order <= max_order; ++order) {
      for (std::size_t k = order; k < times_.size(); ++k)
        middles_[order].push_back((times_[k - order] + times_[k]) / 2);
    }
    constexpr std::size_t points_of_page = 600'000;
    const std::size_t lines = 2 * (max_order + 1) * (outcome.assessment.joints.size() + 3);
    points_ = std::min(default_points, points_of_page / lines);
  }

  Section section(const std::string& subject) {
    Section section{.title = "Smoothing of " + subject, .tabs_label = "Joint, most changed first"};
    const std::vector<smooth::Comparison>& joints = outcome_.assessment.joints;
    std::vector<std::size_t> order(joints.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {},
                      [&](std::size_t j) { return std::pair(-joints[j].change.largest, j); });
    for (const std::size_t j : order) section.tabs.push_back(tab(joint_channel(outcome_, j)));
    if (outcome_.assessment.base) {
      section.tabs.push_back(tab(base_channel(outcome_, "base x", &Vector3::x)));
      section.tabs.push_back(tab(base_channel(outcome_, "base y", &Vector3::y)));
      section.tabs.push_back(tab(base_channel(outcome_, "base z", &Vector3::z)));
    }
    section.timeline = {{.y_label = "Largest change in the frame (rad or m)",
                         .series = {thinned_series({.pen = Pen::thin}, times_, change_)}}};
    section.views = {summary(order)};
    conclude(section, order);
    if (outcome_.input.t[0] != 0)
      section.notes.push_back(fmt::format("Times count from {} s.", outcome_.input.t[0]));
    return section;
  }

 private:
  Series line(Series style, const std::vector<double>& values, std::size_t order) const {
    if (values.size() <= order) return style;
    allow_interruption();
    return thinned_series(std::move(style), middles_[order],
                          smooth::derivative(outcome_.input.t, values, order), points_);
  }

  Chart chart(const Channel& channel, std::size_t order) const {
    constexpr std::array names{"Position", "Velocity", "Acceleration", "Jerk"};
    constexpr std::array per_time{"", " per s", " per s²", " per s³"};
    Chart chart{.y_label = fmt::format("{} ({}{})", names[order], channel.unit, per_time[order]),
                .series = {line({"before", Colour::orange, Pen::thin}, channel.before, order),
                           line({"after"}, channel.after, order)},
                .bands = {{"held at a limit", Colour::purple}}};
    if (!channel.joint) return chart;
    add_limits(chart, outcome_.options.joint(*channel.joint).limits, order);
    for (const smooth::LimitContact& contact : outcome_.result.contacts) {
      if (contact.joint != channel.joint || contact.order != order) continue;
      add_span(chart.bands[0].spans, {times_[contact.first_frame], times_[contact.last_frame]});
    }
    return chart;
  }

  Tab tab(const Channel& channel) {
    for (std::size_t k = 0; k < times_.size(); ++k)
      change_[k] = std::fmax(change_[k], std::abs(channel.after[k] - channel.before[k]));
    Tab tab{channel.name};
    for (std::size_t order = 0; order <= max_order; ++order)
      tab.views.emplace_back(chart(channel, order));
    Thinner marks(2, points_);
    for (const smooth::Glitch& glitch : glitches_) {
      if (glitch.joint == channel.joint)
        marks.add({times_[glitch.frame], channel.before[glitch.frame]});
    }
    if (!marks.empty())
      std::get<Chart>(tab.views[0])
          .series.push_back(marks.series({"glitch", Colour::red, Pen::dots}));
    return tab;
  }

  Listing summary(std::span<const std::size_t> order) const {
    Listing listing{.title = "Before and after; pick a row to zoom to its largest change",
                    .columns = {{"joint"}},
                    .footnote = "In rad or m, and s. Velocity, acceleration and jerk are peaks."};
    for (const char* heading :
         {"largest change", "velocity before", "velocity after", "acceleration before",
          "acceleration after", "jerk before", "jerk after"}) {
      listing.columns.push_back({heading, Align::right});
    }
    const auto add = [&](const std::string& name, const smooth::Comparison& comparison) {
      const double when = times_[comparison.change.frame];
      Listing::Row row{.cells = {name, amount(comparison.change.largest, "")},
                       .span = Span{when, when}};
      for (std::size_t p = 0; p < max_order; ++p) {
        row.cells.push_back(amount(comparison.before.derivative[p].peak, ""));
        row.cells.push_back(amount(comparison.after.derivative[p].peak, ""));
      }
      listing.rows.push_back(std::move(row));
    };
    for (const std::size_t j : order) add(joint_name(outcome_, j), outcome_.assessment.joints[j]);
    if (const auto& base = outcome_.assessment.base) {
      add("base translation", base->front());
      add("base rotation", base->back());
    }
    return listing;
  }

  void conclude(Section& section, std::span<const std::size_t> order) const {
    const smooth::Assessment& assessment = outcome_.assessment;
    const smooth::Comparison all =
        order.empty() ? assessment.base->front() : assessment.all_joints();
    const std::size_t smoothed = outcome_.options.order;
    section.conclusion = fmt::format(
        "Smoothing took the RMS {} from {} to {}. The largest change is {}, in {} at {:.2f} s.",
        smooth::quantity_names[smoothed], amount(all.before.derivative[smoothed - 1].rms, ""),
        amount(all.after.derivative[smoothed - 1].rms, ""),
        amount(all.change.largest, order.empty() ? "m" : "rad or m"),
        order.empty() ? "the base" : joint_name(outcome_, order[0]), times_[all.change.frame]);
    section.facts = {{"Frames", fmt::to_string(times_.size())},
                     {"Joints", fmt::to_string(order.size())},
                     trouble_count(outcome_.options.reject_glitches ? "Glitches set aside"
                                                                    : "Suspected glitches",
                                   glitches_.size()),
                     {"Contacts with limits", fmt::to_string(outcome_.result.contacts.size())}};
    if (const auto& cutoff = outcome_.result.strength.cutoff_hz)
      section.facts.push_back({"Cutoff", amount(*cutoff, "Hz")});
  }

  const Outcome& outcome_;
  std::vector<double> times_;
  /// A difference of each order stands in the middle of the frames that it spans.
  std::array<std::vector<double>, max_order + 1> middles_;
  std::vector<double> change_;  ///< The largest of the channels that have their tab.
  std::span<const smooth::Glitch> glitches_;
  std::size_t points_ = 0;
};

}  // namespace

Section smooth_section(const Outcome& outcome, const std::string& subject) {
  return SmoothSection(outcome).section(subject);
}

}  // namespace trajudge::report
