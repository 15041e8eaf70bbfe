#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "trajudge/base/registry.hpp"
#include "trajudge/geometry/polyline_index.hpp"
#include "trajudge/rank/history.hpp"
#include "trajudge/rank/parameters.hpp"
#include "trajudge/trajectory/interpolation.hpp"
#include "trajudge/trajectory/objects.hpp"

namespace trajudge::rank {

/// What holds for all the candidates of a cycle. It stays valid until the cycle ends.
struct MetricContext {
  EgoState ego;
  Stamp now;  ///< The newest stamp among the candidates.
  const History& history;
  const PolylineIndex& centerline;   ///< Its origin is the ego position. Empty without a route.
  std::size_t max_points;            ///< Of any candidate: for reserving memory.
  const Objects* objects = nullptr;  ///< Null if they are unknown.
};

/// A polyline relative to the ego position, with the axes of the map.
struct LocalPath {
  std::span<const float> x;
  std::span<const float> y;
  std::span<const float> arc_length;
};

/// A valid candidate.
struct SampledCandidate {
  std::size_t index = 0;  ///< In the ranker's input.
  const CandidateInfo* info = nullptr;
  CandidatePoints points;  ///< Screened: finite, two or more, with rising times.
  std::size_t anchor = 0;  ///< The point nearest to the ego pose, where sampling starts.
  LocalPath path;          ///< The same points.
};

/// Some of a cycle's valid candidates, each sampled at equal times from its anchor on.
///
/// A column has a row of `stride` values per candidate: sample k of candidate i is at
/// i · stride + k. The stride is a multiple of 8 and may exceed `samples`; the extra samples are
/// real ones that get no weight, so a metric may simply run over whole columns.
struct MetricBatch {
  std::span<const SampledCandidate> candidates;
  std::size_t samples = 0;
  std::size_t stride = 0;
  double resolution = 0;  ///< Seconds between samples.

  std::span<const float> x;  ///< From the ego position, with the axes of the map.
  std::span<const float> y;
  std::span<const float> yaw;         ///< Within [−π, π].
  std::span<const float> arc_length;  ///< Along the candidate's own points, from its first.

  /// Where each sample falls among the points. These rows are one longer than the others, and so
  /// include the end of the last sample's interval.
  std::span<const std::int32_t> step;
  std::span<const double> fraction;

  /// For the metric's own use: room for a value for each point and each entry of `step`.
  std::span<double> scratch;

  /// For any other column: `place(i, k).of(candidates[i].points.v)` is the speed at a sample.
  Between place(std::size_t candidate, std::size_t sample) const {
    const std::size_t at = candidate * (stride + 1) + sample;
    return {static_cast<std::size_t>(step[at]), fraction[at]};
  }
};

/// Measures one quality of candidates. The Evaluator divides its raw values by the `maximum`,
/// holds them within [0, 1] and averages them with the `decay_weight`. A NaN counts as the worst.
class Metric {
 public:
  struct Traits {
    bool higher_is_better = false;
    bool needs_route = false;    ///< Without a route, the quality term is then skipped.
    bool needs_objects = false;  ///< Likewise.
    bool whole_batch = false;    ///< One evaluate() a cycle, on the caller's thread. Slower.
  };

  virtual ~Metric() = default;

  virtual Traits traits() const { return {}; }

  /// Called once a cycle, before evaluate().
  virtual void prepare(const MetricContext& /*context*/) {}

  /// Writes a raw value for each sample; `raw` has the layout of the batch's columns. Several
  /// threads may be here at once, each with a batch of its own.
  virtual void evaluate(const MetricBatch& batch, std::span<float> raw) const = 0;
};

/// What a metric is made from. It is made anew when parameters change; keep copies, not these.
struct MetricSetup {
  const MetricParameters& metric;
  const RankerParameters& ranker;
  ParameterReader& reader;  ///< For keys of its own: `reader.read(metric.key("limit"), limit)`.
};

using MetricRegistry = Registry<Metric, const MetricSetup&>;

/// A registry of the built-in metrics, to which you can add your own.
MetricRegistry builtin_metrics();

}  // namespace trajudge::rank
