#pragma once

#include <memory>
#include <optional>

#include "trajudge/rank/metric.hpp"
#include "trajudge/rank/parameters.hpp"
#include "trajudge/rank/result.hpp"
#include "trajudge/trajectory/centerline.hpp"

namespace trajudge::rank {

using RankerInputTrajectories = CandidateBatchView;

/// A validator's word on a candidate.
struct Grade {
  RiskLevel risk = RiskLevel::fatal;
  bool checked = true;  ///< False if nobody has looked for collisions.
};

/// What the ranker needs to know of a cycle besides its candidates.
struct RankerContext {
  std::optional<EgoState> ego;       ///< Without a finite one, the quality term is skipped.
  const Objects* objects = nullptr;  ///< For metrics that need them. Null means unknown.
  std::span<const Grade> grades;  ///< If given, one for each candidate, in place of its own risk.
  /// If given, one for each candidate. History then follows the valid one that is nearest to what
  /// was really driven, and not the best.
  std::span<const double> distances_from_driven;
};

/// Scores candidates by safety, source and quality, and remembers the best.
class TrajectoryRanker {
 public:
  /// `threads` is as for ThreadArena; only large batches use more than the caller's. Throws
  /// Error, naming the key, for a bad parameter.
  explicit TrajectoryRanker(const RankerParameters& parameters = {}, int threads = 1,
                            MetricRegistry registry = builtin_metrics());
  TrajectoryRanker(TrajectoryRanker&&) noexcept;
  TrajectoryRanker& operator=(TrajectoryRanker&&) noexcept;
  ~TrajectoryRanker();

  /// Changes to `defaults` with the reader's keys laid over them. History and centerline stay.
  /// If it throws, nothing changes.
  void configure(RankerParameters defaults, ParameterReader& reader);

  const RankerParameters& parameters() const;

  /// Whether a metric that counts uses the objects.
  bool needs_objects() const;

  /// Sets the route; one without points means that there is none. Throws Error for a coordinate
  /// that is not finite.
  void set_centerline(const Centerline& centerline);

  /// Ranks one cycle. The result is valid until the next call. A bad candidate is marked in it;
  /// only columns that do not fit the offsets throw. Nothing is allocated unless this cycle has
  /// more or longer candidates than any before it.
  const RankerResult& process(const RankerInputTrajectories& candidates,
                              const RankerContext& context);

  /// Forgets earlier winners.
  void reset();

 private:
  class Engine;
  std::unique_ptr<Engine> engine_;
};

}  // namespace trajudge::rank
