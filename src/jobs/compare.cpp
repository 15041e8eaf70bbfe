#include "trajudge/jobs/compare.hpp"

#include <fmt/format.h>

#include "trajudge/base/error.hpp"
#include "trajudge/io/ros_parameters.hpp"

namespace trajudge::jobs {
namespace {

std::vector<report::ParameterChange> differences(const ParameterTree& before,
                                                 const ParameterTree& after) {
  std::vector<report::ParameterChange> changes;
  for (const auto& [key, entry] : after.entries()) {
    const ParameterTree::Entry* old = before.find(key);
    if (old && old->value == entry.value) continue;
    changes.push_back({key, old ? to_string(old->value) : "", to_string(entry.value)});
  }
  return changes;
}

}  // namespace

std::pair<replay::Selector, replay::Selector> make_selectors(const CompareJob& job,
                                                             Warnings& warnings) {
  if (job.rank.output) throw Error("--output holds one ranking; leave out it or --compare");
  const RankerSetup& setup = job.rank.ranker;
  const ParameterTree base = io::read_parameters(setup.parameter_files, setup.overrides, warnings);
  RankerSetup change = setup;
  std::tie(change.parameter_files, change.overrides) = job.other;
  return {make_selector(setup, job.rank.validate_all, warnings),
          make_selector(change, job.rank.validate_all, warnings, base)};
}

CompareOutcome compare(const CompareJob& job, Progress progress, Warnings& warnings) {
  auto [before, after] = make_selectors(job, warnings);
  io::CycleLogOptions reading = job.rank.reading;
  if (before.always_needs_scene() || after.always_needs_scene()) reading.every_scene = true;
  const std::unique_ptr<io::CycleLog> log = io::open_cycle_log(job.rank.log, reading, warnings);
  const std::string name = job.rank.log.string();
  std::optional<report::ComparisonPage> page;
  if (job.rank.report) page.emplace();

  const auto on_cycle = [&](const replay::ComparedCycle& step) {
    if (page) page->add(step);
    progress(log->progress());
  };
  CompareOutcome outcome{replay::compare_selectors(*log, before, after, on_cycle),
                         differences(before.effective_parameters(), after.effective_parameters())};
  if (outcome.comparison.decided == 0) {
    throw Error(name + ": no cycle has a valid candidate, so there is nothing to compare");
  }
  if (const std::size_t skipped = outcome.comparison.quality_skipped; skipped > 0) {
    warnings.add(fmt::format(
        "{}: {} of {} cycles lack the ego pose, route or objects that quality needs, so its "
        "weights change nothing there; 'trajudge rank' says which",
        name, skipped, outcome.comparison.cycles));
  }
  if (page) outcome.report = page->finish(outcome.comparison, outcome.parameters, name);
  return outcome;
}

}  // namespace trajudge::jobs
