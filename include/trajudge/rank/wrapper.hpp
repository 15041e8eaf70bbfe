#pragma once

#include "trajudge/base/parameters.hpp"
#include "trajudge/base/warnings.hpp"
#include "trajudge/rank/ranker.hpp"

namespace trajudge::rank {

/// The entry point: a TrajectoryRanker that is set up and changed through Autoware's keys.
class TrajectoryRankerWrapper {
 public:
  /// `threads` is as for ThreadArena. Throws Error, naming the key, for a bad parameter.
  explicit TrajectoryRankerWrapper(const ParameterTree& parameters = {}, int threads = 1,
                                   MetricRegistry registry = builtin_metrics());

  /// Changes some keys between cycles. History and centerline stay. If it throws, nothing changes.
  void update_parameters(const ParameterTree& changes);

  /// See TrajectoryRanker::set_centerline.
  void set_centerline(const Centerline& centerline) { ranker_.set_centerline(centerline); }

  /// See TrajectoryRanker::process.
  const RankerResult& rank(const RankerInputTrajectories& candidates,
                           const RankerContext& context) {
    return ranker_.process(candidates, context);
  }

  /// Forgets earlier winners.
  void reset() { ranker_.reset(); }

  const RankerParameters& parameters() const { return ranker_.parameters(); }

  /// Every key with the value in force.
  const ParameterTree& effective_parameters() const { return reader_.effective(); }

  /// Of unknown keys.
  const Warnings& warnings() const { return warnings_; }

 private:
  TrajectoryRanker ranker_;
  ParameterReader reader_{ParameterTree()};
  Warnings warnings_;
};

}  // namespace trajudge::rank
