#pragma once

#include "trajudge/rank/metric.hpp"

/// How far the speed is above `evaluation.speeding.limit` at each sample.
class Speeding : public trajudge::rank::Metric {
 public:
  explicit Speeding(const trajudge::rank::MetricSetup& setup) {
    setup.reader.read(setup.metric.key("limit"), limit_);
  }

  void evaluate(const trajudge::rank::MetricBatch& batch, std::span<float> raw) const override {
    for (std::size_t i = 0; i < batch.candidates.size(); ++i) {
      for (std::size_t k = 0; k < batch.samples; ++k) {
        const double speed = batch.place(i, k).of(batch.candidates[i].points.v);
        raw[i * batch.stride + k] = static_cast<float>(speed - limit_);
      }
    }
  }

 private:
  double limit_ = 13.9;  // m/s
};
