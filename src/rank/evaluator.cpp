#include "trajudge/rank/evaluator.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "rank/evaluator.cpp"
#include <hwy/foreach_target.h>

#include "geometry/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace trajudge::rank::HWY_NAMESPACE {
namespace {

using namespace trajudge::HWY_NAMESPACE;

/// Turns each row of `raw` into a value, which goes to column[index of its candidate · `spacing`].
void reduce_rows(const MetricBatch& batch, const float* raw, const float* decay, float scale,
                 bool higher_is_better, double* column, std::size_t spacing) {
  constexpr Floats d;
  const auto worst = hn::Set(d, higher_is_better ? 0 : 1);
  const std::size_t rows = batch.candidates.size();
  const std::size_t stride = batch.stride;
  for (std::size_t first = 0; first < rows; first += lanes_of<Floats>) {
    const auto terms_of_row = [&](std::size_t lane) HWY_ATTR {
      const float* row = raw + std::min(first + lane, rows - 1) * stride;
      auto sum = hn::Zero(d);
      for (std::size_t k = 0; k < stride; k += lanes_of<Floats>) {
        const auto value = hn::LoadU(d, row + k) * hn::Set(d, scale);
        const auto held = hn::Clamp(value, hn::Zero(d), hn::Set(d, 1));
        sum =
            hn::MulAdd(hn::LoadU(d, decay + k), hn::IfThenElse(hn::IsNaN(value), worst, held), sum);
      }
      return sum;
    };
    const auto add = [](auto a, auto b) HWY_ATTR { return a + b; };
    const auto level = to_array(d, hn::Min(reduce_each(d, terms_of_row, add), hn::Set(d, 1)));
    for (std::size_t lane = 0; lane < std::min(level.size(), rows - first); ++lane) {
      column[batch.candidates[first + lane].index * spacing] =
          higher_is_better ? level[lane] : 1.0 - level[lane];
    }
  }
}

}  // namespace
}  // namespace trajudge::rank::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace trajudge::rank {

HWY_EXPORT(reduce_rows);

Evaluator::Evaluator(const RankerParameters& parameters, const MetricRegistry& registry,
                     ParameterReader& reader) {
  const auto sampling_number = static_cast<std::size_t>(parameters.evaluation.sampling_number);
  for (const MetricParameters& listed : parameters.evaluation.metrics) {
    if (!registry.contains(listed.name)) {
      reader.refuse("evaluation.plugin_names",
                    "there is no metric " + listed.name + "; did you mean " +
                        nearest_name(listed.name, registry.names()) + "?");
    }
    // A disabled metric is made too, so that its own keys are known.
    std::unique_ptr<Metric> metric = registry.make(listed.name, {listed, parameters, reader});
    if (!listed.enable) continue;

    const auto used =
        std::span(listed.decay_weight).first(std::min(sampling_number, listed.decay_weight.size()));
    const double total = std::reduce(used.begin(), used.end());
    std::vector<float> decay;
    for (const double weight : used) decay.push_back(static_cast<float>(weight / total));
    samples_ = std::max(samples_, used.size());

    const Metric::Traits traits = metric->traits();
    needs_route_ = needs_route_ || traits.needs_route;
    needs_objects_ = needs_objects_ || traits.needs_objects;
    needs_whole_batch_ = needs_whole_batch_ || traits.whole_batch;
    entries_.push_back(
        {std::move(metric), traits.higher_is_better, listed.maximum, std::move(decay)});
    names_.push_back(listed.name);
    weights_.push_back(listed.weight);
  }
  for (Entry& entry : entries_) entry.decay.resize(stride());
  const double total = std::reduce(weights_.begin(), weights_.end());
  for (double& weight : weights_) weight /= total;
}

void Evaluator::prepare(const MetricContext& context) {
  for (const Entry& entry : entries_) entry.metric->prepare(context);
}

void Evaluator::evaluate(const MetricBatch& batch, std::span<float> raw,
                         std::span<double> values) const {
  using Limits = std::numeric_limits<float>;
  for (std::size_t m = 0; m < entries_.size(); ++m) {
    const Entry& entry = entries_[m];
    entry.metric->evaluate(batch, raw);
    const double scale = std::clamp<double>(1 / entry.maximum, Limits::min(), Limits::max());
    HWY_DYNAMIC_DISPATCH(reduce_rows)(batch, raw.data(), entry.decay.data(),
                                      static_cast<float>(scale), entry.higher_is_better, &values[m],
                                      entries_.size());
  }
}

}  // namespace trajudge::rank
#endif
