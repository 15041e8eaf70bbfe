#include "trajudge/replay/selector.hpp"

#include <algorithm>

namespace trajudge::replay {
namespace {

rank::Grade grade_of(std::optional<RiskLevel> given, std::optional<RiskLevel> found,
                     bool collisions_checked) {
  if (!found) return {given.value_or(RiskLevel::fatal)};
  if (collisions_checked) return {*found};
  return {std::max(*found, given.value_or(RiskLevel::safe)), given.has_value()};
}

}  // namespace

Selector::Selector(const ParameterTree& parameters, const SelectorOptions& options)
    : reader_(parameters),
      selection_(options.selection),
      validator_(reader_, options.threads, options.checks),
      ranker_({.evaluation = {.metrics = {}}}, options.threads, options.metrics) {
  ranker_.configure({}, reader_);
  reader_.warn_of_unknown_keys(warnings_);
}

Selector::Results Selector::process(const Cycle& cycle,
                                    std::span<const double> distances_from_driven) {
  if (cycle.centerline != route_) {
    route_ = cycle.centerline;
    ranker_.set_centerline(route_ ? *route_ : Centerline{});
  }
  return process(cycle.candidates, {cycle.ego, cycle.objects.get(), cycle.road, cycle.speed_limit},
                 distances_from_driven);
}

Selector::Results Selector::process(const CandidateBatchView& candidates,
                                    const validate::Scene& scene,
                                    std::span<const double> distances_from_driven) {
  const validate::ValidatorResult& validation = validator_.process(candidates, scene, selection_);
  grades_.resize(candidates.size());
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    grades_[i] = grade_of(candidates.info[i].risk, validation.candidates[i].risk,
                          validation.collisions_checked);
  }
  return {validation,
          ranker_.process(candidates, {scene.ego, scene.objects, grades_, distances_from_driven})};
}

bool Selector::always_needs_scene() const {
  return selection_ == validate::Selection::all || ranker_.needs_objects();
}

}  // namespace trajudge::replay
