#pragma once

#include <memory>
#include <vector>

#include "trajudge/base/warnings.hpp"
#include "trajudge/rank/ranker.hpp"
#include "trajudge/replay/cycle.hpp"
#include "trajudge/validate/validator.hpp"

namespace trajudge::replay {

struct SelectorOptions {
  int threads = 1;  ///< As for ThreadArena.
  validate::Selection selection = validate::Selection::without_risk;
  rank::MetricRegistry metrics = rank::builtin_metrics();
  validate::CheckRegistry checks = validate::builtin_checks();
};

/// The validator and then the ranker, set up from one tree of parameters.
///
/// The validator's risk replaces one that a candidate came with. Only where collisions could not be
/// checked does the higher of the two count.
class Selector {
 public:
  struct Results {
    const validate::ValidatorResult& validation;
    const rank::RankerResult& ranking;
  };

  /// Throws Error, naming the key, for a bad parameter.
  explicit Selector(const ParameterTree& parameters = {}, const SelectorOptions& options = {});

  /// The results are valid until the next call. For the distances, see RankerContext.
  Results process(const Cycle& cycle, std::span<const double> distances_from_driven = {});

  /// The same for candidates in the caller's memory, on the route of set_centerline().
  Results process(const CandidateBatchView& candidates, const validate::Scene& scene,
                  std::span<const double> distances_from_driven = {});

  /// See TrajectoryRanker.
  void set_centerline(const Centerline& centerline) { ranker_.set_centerline(centerline); }
  void reset() { ranker_.reset(); }

  validate::Validator& validator() { return validator_; }

  /// Whether it uses the objects or the road even of a cycle whose candidates all have a risk.
  bool always_needs_scene() const;

  const rank::RankerParameters& parameters() const { return ranker_.parameters(); }

  /// Every key with the value in force.
  const ParameterTree& effective_parameters() const { return reader_.effective(); }

  /// Of unknown keys.
  const Warnings& warnings() const { return warnings_; }

 private:
  ParameterReader reader_;
  validate::Selection selection_;
  validate::Validator validator_;
  rank::TrajectoryRanker ranker_;
  Warnings warnings_;
  std::shared_ptr<const Centerline> route_;
  std::vector<rank::Grade> grades_;
};

}  // namespace trajudge::replay
