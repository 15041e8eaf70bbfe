#include "trajudge/report/rank_json.hpp"

#include "trajudge/report/findings.hpp"
#include "trajudge/report/rank_cycle.hpp"

namespace trajudge::report {
namespace {

void write_candidate(io::JsonWriter& json, const replay::RankedCycle& step, std::size_t index) {
  const CandidateInfo& info = step.cycle.candidates.info(index);
  const rank::ScoredTrajectory& scored = step.result.candidates[index];
  json.begin_object().field("id", info.id);
  if (scored.invalid) {
    json.field("score", 0).field("invalid", to_string(*scored.invalid)).end_object();
    return;
  }
  json.field("generator", info.generator)
      .field("risk", to_string(scored.risk))
      .field("score", scored.score)
      .field("safety_penalty", scored.safety_penalty)
      .field("source_penalty", scored.source_penalty)
      .field("quality_penalty", scored.quality_penalty);
  json.key("metrics").begin_object();
  const std::span<const double> values = step.result.metrics(index);
  for (std::size_t metric = 0; metric < values.size(); ++metric) {
    json.field(step.result.metric_names[metric], values[metric]);
  }
  json.end_object();
  if (step.validation.candidates[index].risk) {
    if (info.risk) json.field("given_risk", to_string(*info.risk));
    write_findings(json.key("findings"), step, index);
  }
  json.end_object();
}

void write_margin(io::JsonWriter& json, const replay::RankedCycle& step) {
  const rank::Margin& margin = *step.result.margin;
  json.field("runner_up", step.cycle.candidates.info(margin.over).id)
      .field("runner_up_index", margin.over)
      .field("margin", margin.score)
      .field("decided_by", to_string(margin.term));
  if (margin.metric) json.field("deciding_metric", step.result.metric_names[*margin.metric]);
}

}  // namespace

void write_rank_record(io::JsonWriter& json, const replay::RankedCycle& step, bool with_timing) {
  const rank::RankerResult& result = step.result;
  json.begin_object()
      .field("cycle", step.index)
      .field("stamp", step.cycle.stamp)
      .field("status", to_string(result.status));
  json.key("best");
  result.best_index ? json.value(step.cycle.candidates.info(*result.best_index).id) : json.null();
  json.field("best_index", result.best_index);
  if (result.margin) write_margin(json, step);
  if (step.change) {
    json.key("change").begin_object();
    json.field("from", step.change->from).field("reason", reason_for(*step.change)).end_object();
  }
  if (result.quality_skipped) json.field("quality_skipped", to_string(*result.quality_skipped));
  if (!step.validation.not_run.empty()) {
    json.key("not_run").begin_array();
    for (const validate::NotRun& skipped : step.validation.not_run) json.value(name_of(skipped));
    json.end_array();
  }
  if (with_timing) {
    json.field("compute_us", std::chrono::duration<double, std::micro>(step.compute_time).count());
  }
  json.key("candidates").begin_array();
  for (std::size_t i = 0; i < result.candidates.size(); ++i) write_candidate(json, step, i);
  json.end_array().end_object().end_line();
}

}  // namespace trajudge::report
