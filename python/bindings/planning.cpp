// The DWB planner: single cycles, files of queries and closed-loop drives.
#include <limits>

#include "extensions.hpp"
#include "jobs/map_planner.hpp"
#include "report.hpp"
#include "trajudge/io/map.hpp"
#include "trajudge/io/nav2_parameters.hpp"
#include "trajudge/jobs/drive.hpp"
#include "trajudge/report/drive.hpp"
#include "trajudge/report/plan.hpp"

namespace trajudge::python {
namespace {

jobs::PlannerSetup planner_setup(const nb::dict& options) {
  auto [files, overrides] = option<Parameters>(options, "parameters");
  return {option<Path>(options, "map"), std::move(files), std::move(overrides),
          critic_registry(option<nb::dict>(options, "critics"))};
}

template <class Value>
Grid<Value> grid_of(nb::handle map) {
  const auto cells = nb::cast<ArrayOf<Value>>(map.attr("cells"), false);
  if (cells.size() > GridFrame::max_cells) throw Error("map: has more than 2^28 cells");
  const auto [x, y] = nb::cast<std::pair<double, double>>(map.attr("origin"));
  Grid<Value> grid({{x, y},
                    nb::cast<double>(map.attr("resolution")),
                    static_cast<int>(cells.shape(1)),
                    static_cast<int>(cells.shape(0))},
                   0);
  std::ranges::copy(span_of(cells), grid.cells.begin());
  return grid;
}

/// From a trajudge.Map.
critics::Map map_of(nb::handle map) {
  if (nb::cast<bool>(map.attr("holds_costs"))) return grid_of<std::uint8_t>(map);
  return grid_of<std::int8_t>(map);
}

/// The fields of trajudge.Map.
template <class Value>
nb::tuple to_fields(const Grid<Value>& grid) {
  const auto rows = static_cast<std::size_t>(grid.height);
  return nb::make_tuple(to_numpy<Value>(grid.cells, {rows, static_cast<std::size_t>(grid.width)}),
                        grid.resolution, nb::make_tuple(grid.origin.x, grid.origin.y),
                        std::is_unsigned_v<Value>);
}

nb::tuple read_map(const Path& path) {
  critics::Map map;
  without_gil([&](Call& call) { map = io::read_map(path, call.warnings).map; });
  return std::visit([](const auto& grid) { return to_fields(grid); }, map);
}

/// The deferred attributes of trajudge.Plan. A candidate's row has its twist, its total, the index
/// of its kind of rejection or −1, and its scores.
nb::dict evidence_of(const critics::PlanResult& result) {
  const std::size_t width = 5 + result.critics.size();
  std::vector<double> table(result.candidates.size() * width,
                            std::numeric_limits<double>::quiet_NaN());
  std::vector<std::pair<std::size_t, std::string_view>> kinds;
  for (std::size_t i = 0; i < result.candidates.size(); ++i) {
    const critics::Twist& twist = result.candidates[i].twist;
    const std::optional<critics::Rejection>& rejection = result.candidates[i].rejection;
    double* const row = &table[i * width];
    row[0] = twist.vx;
    row[1] = twist.vy;
    row[2] = twist.wz;
    if (rejection) {
      const std::pair<std::size_t, std::string_view> kind{rejection->critic, rejection->reason};
      auto known = std::ranges::find(kinds, kind);
      if (known == kinds.end()) known = kinds.insert(known, kind);
      row[4] = static_cast<double>(known - kinds.begin());
    } else {
      row[3] = result.candidates[i].total;
      row[4] = -1;
      for (std::size_t c = 5; c < width; ++c) row[c] = result.raw_score(i, c - 5);
    }
  }
  nb::list weights;
  for (const critics::CriticInCycle& critic : result.critics) {
    weights.append(nb::make_tuple(critic.name, critic.weight));
  }
  nb::dict attributes;
  attributes["_table"] = to_numpy(std::move(table), {result.candidates.size(), width});
  attributes["_weights"] = weights;
  attributes["_kinds"] = kinds;
  return attributes;
}

class Planner {
 public:
  Planner(nb::handle map, const nb::dict& options) {
    const jobs::PlannerSetup setup = planner_setup(options);
    const critics::Map cells = map_of(map);
    without_gil(
        [&](Call& call) { planner_.emplace(jobs::make_planner(setup, call.warnings), cells); });
  }

  /// The fields of trajudge.Plan.
  nb::tuple plan(const Array& pose, const Array& velocity, const Array& path, const Array& goal,
                 bool path_is_global, std::optional<double> now) {
    io::QueryRecord query{row_of<Pose2>(pose), row_of<critics::Twist>(velocity),
                          rows_of<Pose2>(path), path_is_global, row_of<Pose2>(goal)};
    if (now) query.stamp = stamp_from_seconds(*now);
    if (last_.use_count() != 1) std::swap(last_, before_last_);
    if (last_.use_count() != 1) last_ = std::make_shared<critics::PlanResult>();
    without_gil([&](Call& call) {
      // The first exchange hands the planner the memory that was used last, which is in the cache.
      planner_->take_result(*last_);
      planner_->plan(query, call.warnings);
      planner_->take_result(*last_);
    });
    const auto [vx, vy, wz] = last_->command;
    return nb::make_tuple(nb::make_tuple(vx, vy, wz), last_->best, critics::failure_cause(*last_),
                          Deferred{[result = last_] { return evidence_of(*result); }});
  }

  nb::list trajectories() const {
    nb::list list;
    for (const std::vector<Pose2>& poses : planner_->dwb().trajectories())
      list.append(rows_to_numpy(poses));
    return list;
  }

  nb::dict parameters() const { return to_dict(planner_->dwb().parameters()); }
  void reset() { planner_->reset(); }

 private:
  std::optional<jobs::MapPlanner> planner_;
  /// A result's memory is reused once its Plan is gone. A loop still holds the last one.
  std::shared_ptr<critics::PlanResult> last_, before_last_;
};

nb::bytes plan_queries(const nb::kwargs& options) {
  const Report page(options);
  const jobs::PlanJob job{option<Path>(options, "queries"), planner_setup(options), page.wanted()};
  io::JsonWriter records;
  without_gil([&](Call& call) {
    jobs::PlanOutcome outcome =
        jobs::plan(job, call.warnings, [&](const replay::PlannedCycle& cycle, double /*progress*/) {
          call.poll();
          report::write_plan_record(records, cycle, false, false);
        });
    page.write(std::move(outcome.report), call.warnings);
  });
  return to_bytes(records.text());
}

struct StepRow {
  double time;
  Pose2 pose;
  critics::Twist velocity;
  critics::Twist command;
  double clearance;
};

/// The fields of trajudge.Drive.
nb::tuple drive(const nb::kwargs& options) {
  jobs::DriveJob job{planner_setup(options), row_of<Pose2>(option<Array>(options, "start")),
                     row_of<Pose2>(option<Array>(options, "goal"))};
  read_option(options, "delay", job.options.delay);
  read_option(options, "noise", job.options.position_noise);
  read_option(options, "yaw_noise", job.options.yaw_noise);
  read_option(options, "seed", job.options.seed);
  read_option(options, "time_limit", job.options.time_limit);
  read_option(options, "sweeps", job.sweeps);
  read_option(options, "threads", job.threads);
  read_option(options, "log", job.log);
  if (const nb::object grid = options["grid"]; !grid.is_none()) job.map = map_of(grid);
  const Report page(options);
  job.report = page.wanted();
  jobs::DriveOutcome outcome;
  without_gil([&](Call& call) {
    outcome = jobs::drive(job, call.warnings, [&](double /*share*/) { call.poll(); });
    page.write(std::move(outcome.report), call.warnings);
  });

  const replay::DriveResult& best = outcome.trials.front().result;
  io::JsonWriter records;
  for (const replay::Trial& trial : outcome.trials)
    report::write_drive_record(records, trial, false);
  std::vector<StepRow> steps;
  steps.reserve(best.steps.size());
  for (const replay::DriveStep& step : best.steps) {
    steps.push_back(
        {to_seconds(step.time), step.pose, step.velocity, step.command, step.clearance});
  }
  return nb::make_tuple(to_bytes(records.text()),
                        to_text(outcome.trials.size() > 1 ? report::sweep_text(outcome.trials)
                                                          : report::drive_text(best)),
                        rows_to_numpy(std::move(steps)), rows_to_numpy(outcome.course->path()),
                        to_fields(outcome.course->world().obstacles()));
}

}  // namespace

void bind_planning(nb::module_& module) {
  using namespace nb::literals;
  nb::class_<Planner>(module, "Planner")
      .def(nb::init<nb::handle, const nb::dict&>())
      .def("plan", &Planner::plan, "pose"_a, "velocity"_a, "path"_a, "goal"_a, "path_is_global"_a,
           "now"_a.none())
      .def("trajectories", &Planner::trajectories)
      .def("parameters", &Planner::parameters)
      .def("reset", &Planner::reset);
  module.def("read_map", read_map);
  module.def("plan_queries", plan_queries);
  module.def("drive", drive);
  module.def("nav2_parameters", [](const Parameters& parameters) {
    Warnings told_later;
    return to_dict(io::read_nav2_parameters(parameters.first, parameters.second, told_later).tree);
  });
}

}  // namespace trajudge::python
