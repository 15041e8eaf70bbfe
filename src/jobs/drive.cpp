#include "trajudge/jobs/drive.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <mutex>
#include <thread>

#include "trajudge/base/error.hpp"
#include "trajudge/base/thread_arena.hpp"
#include "trajudge/io/drive_log.hpp"
#include "trajudge/io/map.hpp"
#include "trajudge/io/nav2_parameters.hpp"
#include "trajudge/io/ros_parameters.hpp"
#include "trajudge/jobs/outputs.hpp"
#include "trajudge/report/pages/plan.hpp"

namespace trajudge::jobs {
namespace {

using replay::Course;
using replay::Trial;

constexpr std::size_t max_trials = 10'000;

std::vector<Trial> combinations(const std::vector<std::string>& sweeps,
                                const io::Nav2Parameters& parameters) {
  std::vector<Trial> trials(1);
  std::vector<std::string> keys;
  for (const std::string& sweep : sweeps) {
    const std::vector<ParameterTree> values = io::parse_parameter_sweep(sweep);
    keys.push_back(parameters.key_for(values.front().entries().begin()->first));
    if (std::ranges::count(keys, keys.back()) > 1) {
      throw Error(
          fmt::format("--sweep {}: {} is swept already; list its values once", sweep, keys.back()));
    }
    if (trials.size() * values.size() > max_trials) {
      throw Error(fmt::format("--sweep: more than {} combinations; try fewer values", max_trials));
    }
    std::vector<Trial> longer;
    for (const Trial& trial : trials) {
      for (const ParameterTree& value : values) longer.emplace_back(trial).values.merge(value);
    }
    trials = std::move(longer);
  }
  return trials;
}

critics::DwbPlanner make_planner(const DriveJob& job, io::Nav2Parameters parameters,
                                 const Trial& trial, Warnings& warnings) {
  parameters.set(trial.values);
  return {parameters.tree, warnings, job.planner.critics};
}

/// Refuses a bad value, or a key that no trial uses, before any time is spent on driving.
void check_trials(const DriveJob& job, const io::Nav2Parameters& parameters,
                  const std::vector<Trial>& trials, Warnings& warnings) {
  ParameterTree used;
  for (const Trial& trial : trials) {
    used.merge(make_planner(job, parameters, trial, warnings).parameters());
  }
  for (const auto& [key, entry] : trials.front().values.entries()) {
    if (used.find(parameters.key_for(key)) != nullptr) continue;
    throw Error(fmt::format("{}: {} has no effect on the drive, so there is nothing to compare",
                            entry.origin, key));
  }
}

/// Keeps the courses that are in use, and the last, so that trials in a row share theirs.
class Courses {
 public:
  Courses(const DriveJob& job, critics::Map map) : job_(job), map_(std::move(map)) {}

  std::shared_ptr<const Course> with(const critics::CostmapOptions& options) {
    const std::scoped_lock lock(mutex_);
    if (!last_ || options != last_options_) {
      last_ = std::make_shared<Course>(map_, options, job_.start, job_.goal);
      last_options_ = options;
    }
    return last_;
  }

 private:
  const DriveJob& job_;
  critics::Map map_;
  std::mutex mutex_;
  std::shared_ptr<const Course> last_;
  critics::CostmapOptions last_options_;
};

void rank_trials(const DriveJob& job, const io::Nav2Parameters& parameters, Courses& courses,
                 std::vector<Trial>& trials, FunctionRef<void(double)> progress) {
  const std::thread::id caller = std::this_thread::get_id();
  std::atomic<std::size_t> done = 0;
  ThreadArena(job.threads).for_each(trials.size(), [&](std::size_t index, std::size_t /*worker*/) {
    Warnings repeated;
    critics::DwbPlanner planner = make_planner(job, parameters, trials[index], repeated);
    trials[index].number = index;
    replay::DriveResult& result = trials[index].result;
    result =
        replay::drive(planner, *courses.with(planner.costmap_options()), job.options, repeated);
    result.steps = std::vector<replay::DriveStep>();
    const double share = static_cast<double>(++done) / static_cast<double>(trials.size());
    if (std::this_thread::get_id() == caller) progress(share);
  });
  std::ranges::sort(trials, [](const Trial& a, const Trial& b) {
    if (replay::is_better(b.result, a.result)) return false;
    return replay::is_better(a.result, b.result) || a.number < b.number;
  });
}

}  // namespace

DriveOutcome drive(const DriveJob& job, Warnings& warnings, FunctionRef<void(double)> progress) {
  const PlannerSetup& setup = job.planner;
  job.options.check();
  const io::Nav2Parameters parameters =
      io::read_nav2_parameters(setup.parameter_files, setup.overrides, warnings);
  DriveOutcome outcome{combinations(job.sweeps, parameters)};
  check_trials(job, parameters, outcome.trials, warnings);

  io::MapFile map = job.map ? io::MapFile{*job.map} : io::read_map(setup.map, warnings);
  std::optional<io::OutputFile> log;
  if (job.log) {
    std::vector<std::filesystem::path> inputs = setup.parameter_files;
    inputs.insert(inputs.end(), {setup.map, map.image});
    refuse_to_replace_inputs(*job.log, inputs);
    log.emplace(*job.log);
  }

  const auto start = std::chrono::steady_clock::now();
  Courses courses(job, std::move(map.map));
  const bool sweeps = outcome.trials.size() > 1;
  if (sweeps) rank_trials(job, parameters, courses, outcome.trials, progress);

  // Driving the best again costs less than keeping the steps of all.
  Trial& best = outcome.trials.front();
  critics::DwbPlanner planner = make_planner(job, parameters, best, warnings);
  outcome.course = courses.with(planner.costmap_options());
  const auto page = job.report ? std::make_unique<report::PlanPage>() : nullptr;
  best.result = replay::drive(planner, *outcome.course, job.options, warnings,
                              [&](const replay::PlannedCycle& cycle, double share) {
                                if (page) page->add(cycle);
                                progress(sweeps ? 1 : share);
                              });
  if (!sweeps) best.result.compute_time = std::chrono::steady_clock::now() - start;
  if (log) {
    io::write_drive_log(*log, best.result.steps);
    log->commit();
  }
  if (page)
    outcome.report =
        page->finish(outcome.trials, *outcome.course, job.map ? "a map" : setup.map.string());
  return outcome;
}

}  // namespace trajudge::jobs
