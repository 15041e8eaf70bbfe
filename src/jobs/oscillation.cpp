#include "trajudge/jobs/oscillation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "trajudge/base/error.hpp"
#include "trajudge/io/oscillation_parameters.hpp"
#include "trajudge/report/pages/oscillation.hpp"

namespace trajudge::jobs {
namespace {

using Clock = std::chrono::steady_clock;

/// Reads records in batches, so that reading and computing are timed apart at no cost.
class Batches {
 public:
  Batches(io::MotionLog& log, bool strict, Warnings& warnings)
      : log_(log), strict_(strict), warnings_(warnings) {}

  /// Empty at the end.
  const std::vector<io::MotionRecord>& next() {
    constexpr std::size_t batch_size = 512;
    batch_.clear();
    io::MotionRecord record;
    while (!ended_ && batch_.size() < batch_size) {
      ended_ = !log_.next(record);
      if (ended_) break;
      screen(record.command, "command");
      screen(record.pose, "pose");
      screen(record.twist, "measured twist");
      if (record.command || record.pose || record.twist || record.new_plan)
        batch_.push_back(record);
    }
    return batch_;
  }

 private:
  template <class Value>
  void screen(std::optional<Value>& value, std::string_view name) {
    if (!value || is_finite(*value)) return;
    value.reset();
    if (std::exchange(warned_, true)) return;
    const std::string problem =
        fmt::format("{}: the {} is incomplete or not finite", log_.place(), name);
    if (strict_) throw Error(problem + "; the critic needs numbers, so mend or remove that record");
    warnings_.add(problem + "; such values are left out");
  }

  io::MotionLog& log_;
  bool strict_;
  Warnings& warnings_;
  std::vector<io::MotionRecord> batch_;
  bool ended_ = false;
  bool warned_ = false;
};

class Judge {
 public:
  Judge(const io::OscillationParameters& parameters, const OscillationObserver& observer,
        report::OscillationPage* page)
      : detector_(parameters.episodes),
        critic_(parameters.critic),
        observer_(observer),
        page_(page) {}

  void add(const io::MotionRecord& record, OscillationOutcome& outcome) {
    detector_.add_odometry(record.stamp, record.pose, record.twist);
    if (record.pose) pose_ = record.pose;
    if (record.new_plan) critic_.reset();
    if (record.command) detector_.add_command(record.stamp, *record.command);
    if (page_) page_->add(record, detector_.clock_restarts());
    if (!record.command || !pose_) return;

    const Clock::time_point start = observer_.step ? Clock::now() : Clock::time_point();
    replay::CriticStep step = replay::replay_step(critic_, record.stamp, *pose_, *record.command);
    ++outcome.steps;
    if (step.veto) ++outcome.rejected;
    if (page_) page_->add(step);
    if (!observer_.step) return;
    step.compute_time = Clock::now() - start;
    observer_.step(step);
  }

  critics::OscillationFindings finish() { return detector_.finish(); }

 private:
  critics::EpisodeDetector detector_;
  critics::OscillationCritic critic_;
  const OscillationObserver& observer_;
  report::OscillationPage* page_;
  std::optional<Pose2> pose_;
};

void check_outcome(const std::string& log, const OscillationOutcome& outcome, bool for_steps,
                   Warnings& warnings) {
  const critics::OscillationFindings& findings = outcome.findings;
  if (findings.commands + findings.odometry == 0) {
    throw Error(log +
                ": holds no command and no odometry; give a log with vx and wz, or x, y and yaw");
  }
  if (for_steps) {
    if (outcome.steps == 0) {
      throw Error(fmt::format("{}: the critic needs commands with poses, but the log has no {}",
                              log, findings.commands == 0 ? "commands" : "pose for any command"));
    }
    if (outcome.steps < findings.commands) {
      warnings.add(fmt::format("{}: the commands before the first pose are left out: {}", log,
                               findings.commands - outcome.steps));
    }
    return;
  }
  if (findings.duration == 0 && std::max(findings.commands, findings.odometry) > 1) {
    throw Error(log + ": time never advances; give a log whose records have their own stamps");
  }
  if (findings.clock_restarts > 0) {
    warnings.add(fmt::format("{}: time jumps back ({} in all); the stretches are judged apart", log,
                             findings.clock_restarts));
  }
  // Stamps in milliseconds that pass for seconds would hide every episode.
  if (findings.duration > 2 * static_cast<double>(std::max(findings.commands, findings.odometry))) {
    warnings.add(log +
                 ": records are over 2 s apart on average, too few to show oscillation; "
                 "if a table's time is not in seconds, give --time_unit");
  }
}

}  // namespace

OscillationOutcome find_oscillation(const OscillationJob& job, Warnings& warnings,
                                    const OscillationObserver& observer) {
  const auto page = job.report ? std::make_unique<report::OscillationPage>() : nullptr;
  Judge judge(io::read_oscillation_parameters(job.parameter_files, job.overrides, warnings),
              observer, page.get());
  const std::unique_ptr<io::MotionLog> log = io::open_motion_log(job.log, job.reading, warnings);
  const bool for_steps = observer.step != nullptr;
  OscillationOutcome outcome{.sources = log->sources()};
  Batches batches(*log, for_steps, warnings);
  for (bool first = true, ended = false; !ended; first = false) {
    const std::vector<io::MotionRecord>& batch = batches.next();
    ended = batch.empty();
    if (first && !ended) outcome.first_stamp = batch.front().stamp;
    const Clock::time_point start = Clock::now();
    for (const io::MotionRecord& record : batch) judge.add(record, outcome);
    if (ended) outcome.findings = judge.finish();
    outcome.compute_time += Clock::now() - start;
    if (observer.progress) observer.progress(log->progress());
  }
  check_outcome(job.log.string(), outcome, for_steps, warnings);
  if (page) outcome.report = page->finish(outcome.findings, job.log.string());
  return outcome;
}

}  // namespace trajudge::jobs
