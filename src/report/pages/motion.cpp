#include "report/pages/motion.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "trajudge/report/oscillation.hpp"
#include "trajudge/report/text.hpp"

namespace trajudge::report {

using critics::Axis;

void MotionCharts::add_command(double time, const critics::Twist& command) {
  for (std::size_t a = 0; a < axes_.size(); ++a)
    axes_[a].commands.add({time, command[critics::axes[a]]});
}

void MotionCharts::add_odometry(double time, const critics::Twist& twist) {
  for (std::size_t a = 0; a < axes_.size(); ++a)
    axes_[a].odometry.add({time, twist[critics::axes[a]]});
}

void MotionCharts::add_bans(double time, const Bans& bans) {
  for (std::size_t a = 0; a < axes_.size(); ++a) {
    if (bans[a])
      add_span(axes_[a].banned[bans[a]->sign > 0 ? 1 : 0], {last_bans_.value_or(time), time});
  }
  last_bans_ = time;
}

void MotionCharts::add_episode(const critics::Episode& episode, Span span) {
  add_span(axes_[static_cast<std::size_t>(episode.axis)].episodes, span);
  for (const Axis axis : episode.other_axes)
    add_span(axes_[static_cast<std::size_t>(axis)].episodes, span);
}

std::vector<Chart> MotionCharts::charts(const std::string& odometry_name) const {
  constexpr std::array labels{"Forward, vx (m/s)", "Sideways, vy (m/s)", "Turning, wz (rad/s)"};
  std::vector<Chart> charts;
  for (std::size_t a = 0; a < axes_.size(); ++a) {
    const auto& [commands, odometry, banned, episodes] = axes_[a];
    Chart chart{.y_label = labels[a],
                .bands = {{"episode", Colour::red, episodes},
                          {"− banned", Colour::purple, banned[0], true},
                          {"+ banned", Colour::green, banned[1], true}}};
    if (!commands.empty()) chart.series.push_back(commands.series({"command"}));
    const bool moves =
        !chart.series.empty() &&
        std::ranges::any_of(chart.series[0].y, [](double speed) { return speed != 0; });
    if (critics::axes[a] == Axis::y && !moves && episodes.empty()) continue;
    if (!odometry.empty())
      chart.series.push_back(odometry.series({odometry_name, Colour::orange, Pen::thin}));
    charts.push_back(std::move(chart));
  }
  return charts;
}

void show_episodes(Section& section, std::span<const critics::Episode> episodes,
                   std::span<const Span> spans, Stamp origin, const Trace& path) {
  if (episodes.empty()) return;
  Listing listing = listing_of("Episodes; pick one to zoom in", episodes_table(episodes, origin));
  Layer places{"episode", Colour::red, Pen::halo, Layer::Role::context};
  for (std::size_t i = 0; i < episodes.size(); ++i) {
    listing.rows[i].span = spans[i];
    listing.rows[i].notes = {
        fmt::format("{}: {}.", to_string(episodes[i].kind), meaning_of(episodes[i].kind))};
    const auto first = std::ranges::lower_bound(path.times, spans[i].from);
    if (first == path.times.end()) continue;
    const auto end = std::upper_bound(first + 1, path.times.end(), spans[i].to);
    const auto point_at = [&](auto time) {
      return path.points.begin() + (time - path.times.begin());
    };
    places.traces.push_back(
        {{point_at(first), point_at(end)}, std::string(to_string(episodes[i].kind))});
  }
  section.views.emplace_back(std::move(listing));
  if (section.map) section.map->layers.insert(section.map->layers.begin(), std::move(places));
}

std::string episodes_phrase(std::span<const critics::Episode> episodes,
                            std::span<const Span> spans) {
  const auto longest =
      std::ranges::max_element(spans, {}, [](Span span) { return span.to - span.from; });
  const critics::Episode& episode = episodes[longest - spans.begin()];
  return fmt::format("{} of oscillation{} {}, with {} flips from {:.1f} s to {:.1f} s",
                     counted(episodes.size(), "episode"),
                     episodes.size() > 1 ? "; the longest is" : ":", to_string(episode.kind),
                     episode.flips, longest->from, longest->to);
}

}  // namespace trajudge::report
