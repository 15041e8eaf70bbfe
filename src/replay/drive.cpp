#include "trajudge/replay/drive.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <tuple>

#include "replay/drive_parts.hpp"
#include "trajudge/base/error.hpp"

namespace trajudge::replay {
namespace {

using Clock = std::chrono::steady_clock;
using critics::PlanResult;
using critics::Twist;

/// It bounds the memory for the steps: 14 hours at 20 Hz.
constexpr std::size_t max_cycles = 1'000'000;

Twist thresholded(const Twist& velocity, const Twist& least) {
  const auto above = [](double value, double limit) { return std::abs(value) > limit ? value : 0; };
  return {above(velocity.vx, least.vx), above(velocity.vy, least.vy), above(velocity.wz, least.wz)};
}

class Drive {
 public:
  Drive(critics::DwbPlanner& planner, const Course& course, const DriveOptions& options,
        Warnings& warnings)
      : planner_(planner),
        controller_(planner.controller()),
        course_(course),
        options_(options),
        warnings_(warnings),
        robot_(course.start(), planner.sampling(), controller_.period, options.delay),
        goal_checker_(controller_.goal_checker, course.goal()),
        progress_checker_(controller_.progress_checker, course.start()),
        random_(options.seed),
        ahead_(course.path()) {}

  DriveResult run(DriveObserver observer) {
    result_.path_length = critics::path_length(course_.path());
    if (course_.path().empty()) {
      result_.status = DriveStatus::no_path;
      result_.cause = course_.no_path_cause();
    } else {
      planner_.reset();
      while (cycle(observer)) robot_.advance(result_.steps.back().command);
    }
    result_.length = robot_.distance_driven();
    result_.end = robot_.pose();
    result_.goal_distance = norm(result_.end.position() - course_.goal().position());
    result_.episodes = detector_.finish().episodes;
    for (const auto& [critic, reason, count] : rejections_) {
      result_.rejections.push_back({last_->critics[critic].name, std::string(reason), count});
    }
    return std::move(result_);
  }

 private:
  /// False once the drive has ended.
  bool cycle(DriveObserver observer) {
    const auto start = Clock::now();
    result_.time = to_seconds(now());
    critics::PlanQuery query{
        .pose = measured_pose(),
        .velocity = thresholded(robot_.velocity(), controller_.velocity_threshold),
        .goal = course_.goal(),
        .now = now()};
    course_.world().cut_window(query.pose.position(), costmap_);
    query.plan = critics::plan_window(ahead_, query.pose.position(), costmap_, controller_.window);
    ahead_ = {query.plan.begin(), ahead_.end()};
    measure_clearance();

    if (clearance_ > 0 && !query.plan.empty() &&
        goal_checker_.is_reached(query.pose, query.velocity, query.plan)) {
      result_.status = DriveStatus::reached;
    } else {
      result_.cause = cause_to_stop(query);
    }
    if (result_.status == DriveStatus::reached || !result_.cause.empty()) {
      add_step({});
      return false;
    }

    const bool recovering = open_escape(costmap_, query.pose.position());
    last_ = &planner_.plan(costmap_, query);
    const PlannedCycle planned{result_.steps.size(), costmap_, query, planner_, *last_,
                               Clock::now() - start};
    record(planned, recovering);
    observer(planned,
             1 - static_cast<double>(ahead_.size()) / static_cast<double>(course_.path().size()));
    return true;
  }

  Stamp now() const {
    return Stamp(
        std::llround(static_cast<double>(result_.steps.size()) * controller_.period * 1e9));
  }

  Pose2 measured_pose() {
    const Pose2& pose = robot_.pose();
    if (options_.position_noise == 0 && options_.yaw_noise == 0) return pose;
    return {pose.x + options_.position_noise * normal_(random_),
            pose.y + options_.position_noise * normal_(random_),
            pose.yaw + options_.yaw_noise * normal_(random_)};
  }

  /// A fast robot can cross a thin wall within a period, so this walks the whole of its last step.
  void measure_clearance() {
    const critics::Costmap& map = course_.world().obstacles();
    const Point2 to = robot_.pose().position();
    const Point2 from = result_.steps.empty() ? to : result_.steps.back().pose.position();
    const double moved = norm(to - from);
    const int parts = moved < clearance_ ? 1 : 1 + static_cast<int>(2 * moved / map.resolution);
    const double limit = std::min(clearance_ + moved, DriveResult::max_clearance);
    clearance_ = limit;
    for (int part = 0; part < parts; ++part) {
      const Point2 point = to + (1.0 * part / parts) * (from - to);
      clearance_ = std::min(clearance_, critics::clearance(map, point, limit));
    }
    if (clearance_ < result_.clearance) {
      result_.clearance = clearance_;
      result_.clearance_time = result_.time;
    }
  }

  double time_limit() const {
    const Twist fastest = planner_.sampling().speed_bound({});
    const double speed = std::max({fastest.vx, fastest.vy, 0.01});
    return options_.time_limit.value_or(60 + 5 * result_.path_length / speed);
  }

  /// Empty if the drive may go on.
  std::string cause_to_stop(const critics::PlanQuery& query) {
    if (clearance_ == 0) return "the robot ran into an obstacle";
    if (query.plan.empty()) {
      return "the robot lost the path: no pose of it is near enough, within the local costmap";
    }
    if (progress_checker_.is_stalled(query.pose, result_.time)) {
      const critics::ProgressCheckerOptions& progress = controller_.progress_checker;
      return fmt::format("the robot moved less than {:g} m in {:g} s{}",
                         progress.required_movement_radius, progress.movement_time_allowance,
                         stall_detail(query));
    }
    if (result_.time >= time_limit() || result_.steps.size() + 1 >= max_cycles) {
      return fmt::format("the time limit ran out after {:g} s", result_.time);
    }
    return "";
  }

  std::string stall_detail(const critics::PlanQuery& query) const {
    if (last_ == nullptr) return "";
    if (!last_->best) return ": " + critics::failure_cause(*last_);
    const double left = norm(query.goal.position() - query.pose.position());
    const double tolerance = controller_.goal_checker.xy_goal_tolerance;
    const bool only_turns = std::ranges::any_of(last_->candidates, [](const auto& candidate) {
      return candidate.rejection && candidate.rejection->reason == "not_rotating";
    });
    if (only_turns && left > tolerance) {
      return fmt::format(
          ": {:.2f} m from the goal DWB only turns, while the goal checker wants {:g} m; set DWB's "
          "xy_goal_tolerance below the goal checker's",
          left, tolerance);
    }
    if (only_turns) {
      return ": it is at the goal but does not settle on its heading; shorten "
             "RotateToGoal.lookahead_time, or widen yaw_goal_tolerance";
    }
    return fmt::format(
        ", though {} of {} candidates were legal; the last command was ({:.3f}, "
        "{:.3f}, {:.3f})",
        last_->legal, last_->candidates.size(), last_->command.vx, last_->command.vy,
        last_->command.wz);
  }

  DriveStep& add_step(const Twist& command) {
    detector_.add_odometry(now(), robot_.pose(), robot_.velocity());
    detector_.add_command(now(), command);
    return result_.steps.emplace_back(DriveStep{now(), robot_.pose(), robot_.velocity(), command,
                                                static_cast<float>(clearance_)});
  }

  void record(const PlannedCycle& cycle, bool recovering) {
    const PlanResult& planned = cycle.result;
    result_.cycles.add(cycle, warnings_);
    critics::count_rejections(planned, rejections_);
    if (recovering && (result_.steps.empty() || !result_.steps.back().recovering)) {
      ++result_.recoveries;
    }
    if (planned.best) last_legal_time_ = result_.time;
    const bool aborts = !planned.best && controller_.failure_tolerance >= 0 &&
                        result_.time - last_legal_time_ >= controller_.failure_tolerance;
    if (aborts && !aborting_) ++result_.aborts;
    aborting_ = aborts;

    DriveStep& step = add_step(planned.command);
    step.legal = static_cast<std::uint32_t>(planned.legal);
    step.recovering = recovering;
    std::ranges::transform(planned.bans, step.banned_sign.begin(), [](const auto& ban) {
      return static_cast<std::int8_t>(ban ? ban->sign : 0);
    });
  }

  critics::DwbPlanner& planner_;
  const critics::ControllerOptions& controller_;
  const Course& course_;
  const DriveOptions& options_;
  Warnings& warnings_;

  SimulatedRobot robot_;
  GoalChecker goal_checker_;
  ProgressChecker progress_checker_;
  critics::EpisodeDetector detector_;
  std::mt19937_64 random_;
  std::normal_distribution<double> normal_;

  std::span<const Pose2> ahead_;  ///< The path without what has been pruned.
  critics::Costmap costmap_;
  const PlanResult* last_ = nullptr;
  std::vector<critics::RejectionCount> rejections_;
  double clearance_ = DriveResult::max_clearance;
  double last_legal_time_ = 0;
  bool aborting_ = false;
  DriveResult result_;
};

}  // namespace

void DriveOptions::check() const {
  const auto require = [](std::string_view name, double value, double most) {
    if (value >= 0 && value <= most) return;
    throw Error(fmt::format("the {} is {:g}; it must be from 0 to {:g}", name, value, most));
  };
  require("delay in seconds", delay, 10);
  require("position noise in metres", position_noise, 1);
  require("yaw noise in radians", yaw_noise, 1);
  require("time limit in seconds", time_limit.value_or(0), 1e6);
}

std::string_view to_string(DriveStatus status) {
  if (status == DriveStatus::reached) return "reached";
  return status == DriveStatus::stuck ? "stuck" : "no_path";
}

DriveResult drive(critics::DwbPlanner& planner, const Course& course, const DriveOptions& options,
                  Warnings& warnings, DriveObserver observer) {
  options.check();
  const auto start = Clock::now();
  DriveResult result = Drive(planner, course, options, warnings).run(observer);
  result.compute_time = Clock::now() - start;
  return result;
}

DriveResult drive(critics::DwbPlanner& planner, const Course& course, const DriveOptions& options,
                  Warnings& warnings) {
  return drive(planner, course, options, warnings, [](const PlannedCycle&, double) {});
}

bool is_better(const DriveResult& a, const DriveResult& b) {
  const auto key = [](const DriveResult& drive) {
    const double short_by = drive.status == DriveStatus::reached ? 0 : drive.goal_distance;
    return std::tuple(drive.status, short_by, drive.episodes.size(),
                      drive.recoveries + drive.aborts, drive.time);
  };
  return key(a) < key(b);
}

}  // namespace trajudge::replay
