#include "report/pages/plan_frame.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numbers>

#include "report/pages/parts.hpp"
#include "trajudge/report/plan.hpp"

namespace trajudge::report {
namespace {

using critics::PlanResult;
using Role = Layer::Role;

constexpr std::size_t listed_candidates = 8;
constexpr const char* total_label = "total";

/// The legal candidates that are listed, best first.
std::vector<std::size_t> best_candidates(const PlanResult& result) {
  std::vector<std::size_t> legal;
  for (std::size_t i = 0; i < result.candidates.size(); ++i) {
    if (!result.candidates[i].rejection) legal.push_back(i);
  }
  std::ranges::sort(legal, {}, [&](std::size_t i) {
    return std::tuple(i != result.best, result.candidates[i].total, i);
  });
  legal.resize(std::min(legal.size(), listed_candidates));
  return legal;
}

/// A layer for the candidates that each critic rejected, then one for the legal ones.
std::vector<Layer> verdict_layers(const PlanResult& result, Pen rejected, Pen legal) {
  // None of these is in the ramp of the legal ones.
  constexpr std::array colours{Colour::purple, Colour::ink, Colour::red, Colour::grey, Colour::sky};
  std::vector<Layer> layers;
  layers.reserve(result.critics.size() + 1);
  for (const critics::CriticInCycle& critic : result.critics) {
    layers.push_back(
        {"rejected by " + critic.name, colours[layers.size() % colours.size()], rejected});
  }
  layers.push_back({"", Colour::by_value, legal});
  return layers;
}

Layer& layer_of(std::vector<Layer>& layers, const critics::ScoredTwist& candidate) {
  return candidate.rejection ? layers[candidate.rejection->critic] : layers.back();
}

std::vector<Layer> fan_layers(const replay::PlannedCycle& cycle,
                              std::span<const std::size_t> listed) {
  constexpr std::size_t drawn = 150;
  const PlanResult& result = cycle.result;
  std::vector<Layer> layers = verdict_layers(result, Pen::thin, Pen::thin);
  // The golden ratio spreads the sample over the grid of twists, whatever its sides.
  const double share = drawn / static_cast<double>(result.candidates.size());
  const std::vector<std::vector<Pose2>> rollouts = cycle.planner.trajectories();
  for (std::size_t i = 0; i < result.candidates.size(); ++i) {
    const auto row = std::ranges::find(listed, i);
    const critics::ScoredTwist& candidate = result.candidates[i];
    Layer& layer = layer_of(layers, candidate);
    const bool sampled = std::fmod(static_cast<double>(i) * std::numbers::phi, 1.0) < share;
    if (!sampled && row == listed.end() && !layer.traces.empty()) continue;
    Trace& trace =
        layer.traces.emplace_back(positions_of(rollouts[i], 8), twist_text(candidate.twist));
    if (!candidate.rejection) trace.values = {candidate.total};
    if (row != listed.end()) trace.row = row - listed.begin();
  }
  if (result.best) {
    const Trace chosen{positions_of(rollouts[*result.best], 8)};
    layers.insert(layers.begin(), {"chosen", Colour::orange, Pen::halo, Role::subject, {chosen}});
  }
  return layers;
}

/// Where vy is sampled too, each point is the best of its vx and wz.
Map velocity_window(const PlanResult& result) {
  constexpr std::size_t most_points = 2500;
  std::map<std::pair<double, double>, const critics::ScoredTwist*> best_at;
  for (const critics::ScoredTwist& candidate : result.candidates) {
    const critics::ScoredTwist*& best = best_at[{candidate.twist.wz, candidate.twist.vx}];
    if (!best || (!candidate.rejection && (best->rejection || candidate.total < best->total)))
      best = &candidate;
  }
  Map window{.title = "Velocity window",
             .x_label = "wz (rad/s)",
             .y_label = "vx (m/s)",
             .value_label = result.window[1].samples > 1 ? "total at the best vy" : total_label,
             .dark_is_low = true,
             .equal_scales = false,
             .layers = verdict_layers(result, Pen::dots, Pen::dots)};
  std::size_t number = 0;
  for (const auto& [place, candidate] : best_at) {
    if (number++ % (1 + best_at.size() / most_points) != 0) continue;
    Layer& layer = layer_of(window.layers, *candidate);
    if (layer.traces.empty()) layer.traces.push_back({.label = layer.name});
    layer.traces[0].points.push_back({place.first, place.second});
    if (!candidate->rejection) layer.traces[0].values.push_back(candidate->total);
  }
  if (result.best) {
    const Trace chosen{{{result.command.wz, result.command.vx}}};
    window.layers.push_back({"chosen", Colour::orange, Pen::rings, Role::subject, {chosen}});
  }
  return window;
}

std::string why_it_lost(const PlanResult& result, std::size_t index) {
  const std::size_t best = *result.best;
  if (index == best)
    return fmt::format("Candidate {} has the lowest total. Pick another to see why it lost.", best);
  const double margin = result.candidates[index].total - result.candidates[best].total;
  if (margin == 0)
    return fmt::format("Candidate {} ties with {}; the first wins, as in Nav2.", index, best);
  std::pair<double, std::size_t> most;
  for (std::size_t c = 0; c < result.critics.size(); ++c) {
    const double extra =
        result.critics[c].weight * (result.raw_score(index, c) - result.raw_score(best, c));
    most = std::max(most, {extra, c});
  }
  return fmt::format("Candidate {} beats {} by {:.4g}; {} gave it most, {:.4g}.", best, index,
                     margin, result.critics[most.second].name, most.first);
}

Listing best_listing(const PlanResult& result, std::span<const std::size_t> listed) {
  Listing listing{.title = "The best candidates, with weighted scores",
                  .bars_after = 4,
                  .picked = listed.size() > 1 ? 1 : 0};
  for (const char* heading : {"candidate", "vx (m/s)", "vy (m/s)", "wz (rad/s)", "total"}) {
    listing.columns.push_back({heading, Align::right});
  }
  for (const critics::CriticInCycle& critic : result.critics) {
    listing.columns.push_back({critic.name, Align::right});
    listing.bar_names.push_back(critic.name);
  }
  for (const std::size_t i : listed) {
    const critics::ScoredTwist& candidate = result.candidates[i];
    Listing::Row row{.cells = {fmt::to_string(i)}, .notes = {why_it_lost(result, i)}};
    for (const critics::Axis axis : critics::axes)
      row.cells.push_back(fmt::format("{:.3f}", candidate.twist[axis]));
    row.cells.push_back(fmt::format("{:.4f}", candidate.total));
    for (std::size_t c = 0; c < result.critics.size(); ++c) {
      row.bars.push_back(result.critics[c].weight * result.raw_score(i, c));
      row.cells.push_back(fmt::format("{:.4f}", row.bars.back()));
    }
    listing.rows.push_back(std::move(row));
  }
  return listing;
}

}  // namespace

Polyline positions_of(std::span<const Pose2> poses, std::size_t most_points) {
  return spread_points(poses.size(), most_points,
                       [&](std::size_t i) { return poses[i].position(); });
}

std::string plan_verdict(const PlanResult& result) {
  std::string text =
      result.best ? fmt::format("The command is {}; {} of {} candidates are legal.",
                                twist_text(result.command), result.legal, result.candidates.size())
                  : fmt::format("No legal trajectory: {}.", critics::failure_cause(result));
  for (const std::optional<critics::Ban>& ban : result.bans) {
    if (ban) text += fmt::format(" {}.", to_string(*ban));
  }
  return text;
}

Frame plan_frame(const replay::PlannedCycle& cycle) {
  constexpr double least_sight = 0.8;  // m around the robot
  const PlanResult& result = cycle.result;
  const Pose2& pose = cycle.query.pose;
  const std::vector<std::size_t> listed = best_candidates(result);
  const Polyline& footprint = cycle.planner.costmap_options().footprint.vertices();
  const Polyline heading{{}, {cycle.planner.costmap_options().footprint.inscribed_radius(), 0}};
  Frame frame{.caption = plan_verdict(result),
              .alarming = !result.best,
              .anchor = pose.position(),
              .sight = least_sight,
              .layers = {{"local plan",
                          Colour::blue,
                          Pen::line,
                          Role::context,
                          {{positions_of(cycle.query.plan, 60)}}},
                         {"robot",
                          Colour::sky,
                          Pen::area,
                          Role::subject,
                          {{placed(footprint, pose)}, {placed(heading, pose)}}},
                         {"goal",
                          Colour::green,
                          Pen::rings,
                          Role::context,
                          {{{cycle.query.goal.position()}, "goal"}}}},
              .inset = velocity_window(result)};
  std::ranges::move(fan_layers(cycle, listed), std::back_inserter(frame.layers));
  if (result.best) frame.listings.push_back(best_listing(result, listed));
  frame.listings.push_back(listing_of("Sample window", window_table(result)));
  if (result.legal < result.candidates.size())
    frame.listings.push_back(listing_of("Rejections", rejections_table(cycle)));
  return frame;
}

}  // namespace trajudge::report
