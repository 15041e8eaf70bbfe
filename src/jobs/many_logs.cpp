#include "trajudge/jobs/many_logs.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <thread>

#include "trajudge/base/thread_arena.hpp"

namespace trajudge::jobs {
namespace {

/// Unwinds the tasks once the caller has had enough.
struct Stopped : std::exception {};

/// Passes the tasks' progress to the caller, and the caller's wish to stop to the tasks.
class Supervisor {
 public:
  Supervisor(std::size_t count, Progress progress) : count_(count), progress_(progress) {}

  /// Logs are handed out one by one, as their sizes may differ widely.
  std::optional<std::size_t> next_log() {
    const std::size_t log = started_++;
    return log < count_ && !stopped_ ? std::optional(log) : std::nullopt;
  }

  void finish_log() { ++finished_; }

  void report(double share_of_log) {
    if (stopped_) throw Stopped();
    if (std::this_thread::get_id() != caller_) return;
    try {
      progress_((static_cast<double>(finished_) + share_of_log) / static_cast<double>(count_));
    } catch (...) {
      reason_ = std::current_exception();
      stopped_ = true;
      throw Stopped();
    }
  }

  void rethrow_if_stopped() const {
    if (reason_) std::rethrow_exception(reason_);
  }

 private:
  std::size_t count_;
  Progress progress_;
  std::thread::id caller_ = std::this_thread::get_id();
  std::atomic<std::size_t> started_ = 0;
  std::atomic<std::size_t> finished_ = 0;
  std::atomic<bool> stopped_ = false;
  std::exception_ptr reason_;
};

}  // namespace

Failures for_each_log(std::size_t count, int threads, Progress progress, Warnings& warnings,
                      FunctionRef<void(std::size_t, Progress, Warnings&)> task) {
  Failures failures(count);
  std::vector<Warnings> notes(count);
  Supervisor supervisor(count, progress);
  ThreadArena arena(threads);
  arena.for_each(std::min(count, arena.size()), [&](std::size_t, std::size_t) {
    while (const std::optional<std::size_t> log = supervisor.next_log()) {
      try {
        task(*log, [&](double share) { supervisor.report(share); }, notes[*log]);
      } catch (const std::exception& error) {
        failures[*log] = error.what();
      }
      supervisor.finish_log();
    }
  });
  supervisor.rethrow_if_stopped();
  for (const Warnings& of_log : notes) {
    for (const std::string& message : of_log.messages()) warnings.add(message);
  }
  return failures;
}

std::string naming(const std::filesystem::path& log, const std::string& message) {
  return message.starts_with(log.string()) ? message : log.string() + ": " + message;
}

}  // namespace trajudge::jobs
