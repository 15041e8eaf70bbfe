#include "trajudge/rank/tipping.hpp"

#include <algorithm>
#include <cmath>

namespace trajudge::rank {
namespace {

/// The lead is linear in each weight, but for a positive factor. `slope` is what one more unit of
/// the weight adds to `lead`.
void keep_nearer(std::optional<TippingWeight>& nearest, std::string key, double now, double lead,
                 double slope) {
  // Where a weight of 0 merely makes a tie, rounding must not pass for a way to win.
  constexpr double least_share = 1e-6;
  const double tips_at = now - lead / slope;
  if (!std::isfinite(tips_at) || tips_at <= least_share * now) return;
  const auto change = [](double from, double to) { return std::abs(std::log(to / from)); };
  if (nearest && change(nearest->now, nearest->tips_at) <= change(now, tips_at)) return;
  nearest = {std::move(key), now, tips_at};
}

}  // namespace

std::optional<TippingWeight> tipping_weight(const RankerResult& result,
                                            const RankerParameters& parameters, std::size_t leader,
                                            std::size_t other) {
  const ScoredTrajectory& ahead = result.candidates[leader];
  const ScoredTrajectory& behind = result.candidates[other];
  const double safety = behind.safety_penalty - ahead.safety_penalty;
  const double source = behind.source_penalty - ahead.source_penalty;
  const double quality = behind.quality_penalty - ahead.quality_penalty;
  const EvaluationParameters& evaluation = parameters.evaluation;
  const double apart_from_quality =
      parameters.safety.scale * safety + parameters.source.scale * source;
  const double lead = apart_from_quality + evaluation.scale * quality;

  std::optional<TippingWeight> nearest;
  keep_nearer(nearest, "safety.scale", parameters.safety.scale, lead, safety);
  keep_nearer(nearest, "source.scale", parameters.source.scale, lead, source);
  keep_nearer(nearest, "evaluation.scale", evaluation.scale, lead, quality);
  // With one metric, its weight cancels.
  if (result.metrics(leader).size() < 2) return nearest;

  const auto listed = [&](const std::string& name) -> const MetricParameters& {
    return *std::ranges::find(evaluation.metrics, name, &MetricParameters::name);
  };
  double total = 0;
  for (const std::string& name : result.metric_names) total += listed(name).weight;
  for (std::size_t m = 0; m < result.metric_names.size(); ++m) {
    const MetricParameters& metric = listed(result.metric_names[m]);
    const double gain = result.metrics(leader)[m] - result.metrics(other)[m];
    // Quality is a mean over the weights, so the lead is taken times their total.
    keep_nearer(nearest, metric.key("weight"), metric.weight, total * lead,
                evaluation.scale * gain + apart_from_quality);
  }
  return nearest;
}

}  // namespace trajudge::rank
