#include "trajudge/jobs/rank.hpp"

#include "trajudge/base/error.hpp"
#include "trajudge/io/ros_parameters.hpp"
#include "trajudge/io/scored_bag.hpp"
#include "trajudge/jobs/outputs.hpp"
#include "trajudge/replay/rank_replay.hpp"
#include "trajudge/report/pages/rank.hpp"

namespace trajudge::jobs {
namespace {

std::vector<std::filesystem::path> inputs_of(const RankJob& job) {
  std::vector<std::filesystem::path> inputs = job.ranker.parameter_files;
  inputs.push_back(job.log);
  if (job.reading.map) inputs.push_back(*job.reading.map);
  if (job.reading.route) inputs.push_back(*job.reading.route);
  return inputs;
}

}  // namespace

replay::Selector make_selector(const RankerSetup& setup, bool validate_all, Warnings& warnings,
                               ParameterTree preset) {
  preset.merge(io::read_parameters(setup.parameter_files, setup.overrides, warnings));
  replay::Selector selector(
      preset,
      {setup.threads, validate_all ? validate::Selection::all : validate::Selection::without_risk,
       setup.metrics, setup.checks});
  for (const std::string& message : selector.warnings().messages()) warnings.add(message);
  return selector;
}

RankOutcome rank_log(const RankJob& job, Warnings& warnings, RankObserver observer) {
  if (job.output) refuse_to_replace_inputs(*job.output, inputs_of(job));
  replay::Selector selector = make_selector(job.ranker, job.validate_all, warnings);
  io::CycleLogOptions reading = job.reading;
  if (job.report || selector.always_needs_scene()) reading.every_scene = true;
  const std::unique_ptr<io::CycleLog> log = io::open_cycle_log(job.log, reading, warnings);
  std::optional<io::ScoredBagWriter> writer;
  if (job.output) writer.emplace(*job.output);
  std::optional<report::RankPage> page;
  if (job.report) page.emplace(selector.parameters());

  replay::RankSummary summary =
      replay::replay_ranking(*log, selector, warnings, [&](const replay::RankedCycle& step) {
        if (writer) writer->write(step.cycle, step.result, log.get());
        if (page) page->add(step);
        return observer(step, log->progress());
      });
  if (summary.cycles == 0) {
    throw Error(job.log.string() + ": holds no complete cycle; give a log with candidates");
  }
  if (writer) writer->commit();
  RankOutcome outcome{std::move(summary), log->candidates_topic()};
  if (page) outcome.report = page->finish(outcome.summary, job.log.string());
  return outcome;
}

}  // namespace trajudge::jobs
