#include "trajudge/jobs/tune.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "trajudge/base/error.hpp"
#include "trajudge/base/thread_arena.hpp"
#include "trajudge/io/output_file.hpp"
#include "trajudge/io/recorded_drives.hpp"
#include "trajudge/io/ros_parameters.hpp"
#include "trajudge/io/shared_map.hpp"
#include "trajudge/jobs/outputs.hpp"

namespace trajudge::jobs {
namespace {

namespace fs = std::filesystem;

constexpr double least_horizon = 0.2;  // s
constexpr double most_horizon = 60;    // s

/// Reading the logs takes about this share of the time, and the fit the rest.
constexpr double reading_share = 0.9;

replay::Selector selector_for(const TuneJob& job, bool sampled, Warnings& warnings) {
  RankerSetup setup = job.ranker;
  setup.overrides.emplace_back("evaluation.enable=true");
  if (job.logs.size() > 1) setup.threads = 1;
  return make_selector(setup, job.validate_all, warnings,
                       sampled ? replay::driving_preset() : ParameterTree());
}

/// Takes the recording vehicle's tracks, and each recorded car in turn.
void collect_sampled(io::RecordedDrives& drives, replay::Selector& selector, double horizon,
                     replay::Collected& collected, Progress progress) {
  replay::Scenario& scenario = drives.scenario;
  const std::shared_ptr<const Road> road = scenario.road();
  const Vehicle& vehicle = selector.parameters().vehicle;
  const auto count = static_cast<double>(drives.tracks.size() + scenario.obstacles.size());
  double done = 0;
  const auto collect = [&](const replay::Track& track) {
    replay::RecordedDrive drive(scenario, road, track, vehicle, horizon);
    replay::collect_examples(drive, selector, horizon, collected,
                             [&] { progress((done + drive.progress()) / count); });
    ++done;
  };
  for (const replay::Track& track : drives.tracks) collect(track);
  for (replay::Obstacle& driver : scenario.obstacles) {
    const replay::Track track = replay::track_of(driver, vehicle);
    std::vector<Object> bodies = std::exchange(driver.bodies, {});
    collect(track);
    driver.bodies = std::move(bodies);
  }
}

std::string why_unused(const replay::Collected& collected, bool sampled, double horizon) {
  const double least = replay::least_future(horizon);
  if (sampled) return fmt::format("no car drives forward along a lane for {} s or more", least);
  if (collected.quality_skipped == rank::QualitySkipped::no_route) {
    return "they have no route; add --map and --route, or --set "
           "evaluation.lateral_deviation.enable=false";
  }
  if (collected.quality_skipped == rank::QualitySkipped::no_ego) return "they have no ego pose";
  if (collected.quality_skipped) return "they have no objects, which a metric needs";
  if (collected.without_future == 0) return "they have no valid candidate";
  return fmt::format(
      "what was driven is unknown; give each line \"driven\", or {} s of later ego "
      "poses with stamps",
      least);
}

/// Leaves out logs of another kind than the first, and returns the indices of the rest.
std::vector<std::size_t> usable_logs(std::vector<report::TuningLog>& logs) {
  std::vector<std::size_t> usable;
  for (std::size_t i = 0; i < logs.size(); ++i) {
    if (logs[i].error) continue;
    if (usable.empty() || logs[i].sampled == logs[usable.front()].sampled) {
      usable.push_back(i);
    } else {
      logs[i].error =
          fmt::format("{}: has {} candidates, unlike {}; tune the two kinds apart", logs[i].name,
                      logs[i].sampled ? "no" : "its own", logs[usable.front()].name);
    }
  }
  if (!usable.empty()) return usable;
  if (logs.empty()) throw Error("give at least one log");
  if (logs.size() == 1) throw Error(*logs.front().error);
  throw Error(fmt::format("all {} logs failed, the first with: {}", logs.size(), *logs[0].error));
}

}  // namespace

void check(const TuneJob& job, Warnings& warnings) {
  const bool in_range = job.horizon >= least_horizon && job.horizon <= most_horizon;
  if (!in_range) {
    throw Error(fmt::format("the horizon must be from {} to {} s", least_horizon, most_horizon));
  }
  if (job.output) {
    std::vector<fs::path> inputs = job.logs;
    inputs.insert(inputs.end(), job.ranker.parameter_files.begin(),
                  job.ranker.parameter_files.end());
    if (job.reading.map) inputs.push_back(*job.reading.map);
    if (job.reading.route) inputs.push_back(*job.reading.route);
    refuse_to_replace_inputs(*job.output, inputs);
    check_writable(*job.output);
  }
  const rank::EvaluationParameters start =
      selector_for(job, false, warnings).parameters().evaluation;
  if (start.scale == 0) throw Error("evaluation.scale is 0, so no weight matters; raise it");
  if (std::ranges::count(start.metrics, true, &rank::MetricParameters::enable) < 2) {
    throw Error("only the proportions of weights matter; enable two or more metrics");
  }
}

LogExamples read_examples(const TuneJob& job, const fs::path& log, Progress progress,
                          Warnings& warnings) {
  std::optional<io::RecordedDrives> drives = io::read_recorded_drives(log, job.reading, warnings);
  const bool sampled = drives.has_value();
  replay::Selector selector = selector_for(job, sampled, warnings);
  replay::Collected collected;
  if (sampled) {
    collect_sampled(*drives, selector, job.horizon, collected, progress);
  } else {
    io::CycleLogOptions reading = job.reading;
    reading.every_scene = selector.always_needs_scene();
    reading.driven = true;
    const std::unique_ptr<io::CycleLog> cycles = io::open_cycle_log(log, reading, warnings);
    replay::collect_examples(*cycles, selector, job.horizon, collected,
                             [&] { progress(cycles->progress()); });
  }
  const std::size_t count = collected.examples.ends.size();
  const std::string why = why_unused(collected, sampled, job.horizon);
  if (count == 0) throw Error(fmt::format("{}: no cycle can be used: {}", log.string(), why));
  if (count < collected.cycles / 2) {
    warnings.add(fmt::format("{}: {} of {} cycles are left out: {}", log.string(),
                             collected.cycles - count, collected.cycles, why));
  }
  // They are kept until the fit is done, beside those of all other logs.
  collected.examples.costs.shrink_to_fit();
  collected.examples.distances.shrink_to_fit();
  return {{log.string(), count, collected.seconds, sampled},
          std::move(collected.examples),
          collected.compute_time};
}

TuneOutcome fit(const TuneJob& job, std::vector<report::TuningLog> logs, replay::Ask ask) {
  const std::vector<std::size_t> usable = usable_logs(logs);
  std::vector<std::size_t> counts(usable.size());
  std::ranges::transform(usable, counts.begin(), [&](std::size_t i) { return logs[i].examples; });
  const auto ask_usable = [&](std::span<const replay::Query> queries) {
    std::vector<replay::Query> renumbered(queries.begin(), queries.end());
    for (replay::Query& query : renumbered) query.log = usable[query.log];
    return ask(renumbered);
  };
  Warnings told_before;
  const replay::Selector selector = selector_for(job, logs[usable.front()].sampled, told_before);
  const rank::EvaluationParameters& start = selector.parameters().evaluation;
  TuneOutcome outcome{{std::move(logs), replay::tune_weights(start, counts, ask_usable)},
                      selector.effective_parameters()};

  for (const replay::TunedWeight& weight : outcome.run.tuning.weights) {
    if (!outcome.run.tuning.improved) break;
    outcome.parameters.set(rank::MetricParameters{weight.metric}.key("weight"), weight.fitted);
  }
  if (job.output) {
    io::OutputFile file(*job.output);
    file.write(report::tuning_preamble(outcome.run));
    file.write(io::format_parameter_file(outcome.parameters));
    file.commit();
  }
  return outcome;
}

TuneOutcome tune(const TuneJob& job, Progress progress, Warnings& warnings) {
  check(job, warnings);
  TuneJob with_map = job;
  with_map.reading.loaded_map = io::map_of(job.reading, warnings);
  std::vector<LogExamples> read(job.logs.size());
  const Failures failures = for_each_log(
      read.size(), job.ranker.threads, [&](double share) { progress(reading_share * share); },
      warnings,
      [&](std::size_t i, Progress tell, Warnings& notes) {
        read[i] = read_examples(with_map, job.logs[i], tell, notes);
      });
  std::vector<report::TuningLog> logs;
  for (std::size_t i = 0; i < read.size(); ++i) {
    logs.push_back(read[i].log);
    if (!failures[i]) continue;
    logs[i] = {.name = job.logs[i].string(), .error = naming(job.logs[i], *failures[i])};
  }

  ThreadArena arena(job.ranker.threads);
  double left = 1 - reading_share;
  const auto start = std::chrono::steady_clock::now();
  TuneOutcome outcome = fit(job, std::move(logs), [&](std::span<const replay::Query> queries) {
    // The number of rounds is not known beforehand.
    progress(1 - (left *= 0.95));
    std::vector<replay::Answer> answers(queries.size());
    arena.for_each(queries.size(), [&](std::size_t i, std::size_t) {
      answers[i] = replay::answer(replay::view_of(read[queries[i].log].examples), queries[i]);
    });
    return answers;
  });
  outcome.run.compute_time = std::chrono::steady_clock::now() - start;
  for (const LogExamples& log : read) outcome.run.compute_time += log.compute_time;
  return outcome;
}

}  // namespace trajudge::jobs
