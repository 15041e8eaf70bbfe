#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "trajudge/rank/metric.hpp"

namespace trajudge::rank {

/// Runs the metrics of `evaluation.plugin_names` that are enabled.
class Evaluator {
 public:
  /// Throws Error for a metric that is not in `registry`.
  Evaluator(const RankerParameters& parameters, const MetricRegistry& registry,
            ParameterReader& reader);

  const std::vector<std::string>& names() const { return names_; }

  /// Parallel to the names, and rescaled to sum to 1.
  const std::vector<double>& weights() const { return weights_; }

  bool needs_route() const { return needs_route_; }
  bool needs_objects() const { return needs_objects_; }
  bool needs_whole_batch() const { return needs_whole_batch_; }

  /// How many samples have a weight in some metric.
  std::size_t samples() const { return samples_; }

  /// samples(), rounded up to whole vectors.
  std::size_t stride() const { return (samples_ + 7) / 8 * 8; }

  void prepare(const MetricContext& context);

  /// Writes each candidate's metric values, from 0 (worst) to 1, into the row of `values` that
  /// its index names. `raw` is scratch memory the size of one of the batch's columns.
  void evaluate(const MetricBatch& batch, std::span<float> raw, std::span<double> values) const;

 private:
  struct Entry {
    std::unique_ptr<Metric> metric;
    bool higher_is_better;
    double maximum;
    std::vector<float> decay;  ///< One row, summing to 1.
  };

  std::vector<Entry> entries_;
  std::vector<std::string> names_;
  std::vector<double> weights_;
  std::size_t samples_ = 0;
  bool needs_route_ = false;
  bool needs_objects_ = false;
  bool needs_whole_batch_ = false;
};

}  // namespace trajudge::rank
