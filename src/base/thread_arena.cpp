#include "trajudge/base/thread_arena.hpp"

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <sched.h>

#include <algorithm>
#include <atomic>
#include <string>

#include "trajudge/base/error.hpp"

#ifdef TRAJUDGE_THREAD_SANITIZER
#include <sanitizer/tsan_interface.h>
#endif

namespace trajudge {
namespace {

/// Tells the thread sanitizer, which cannot see into oneTBB, that all before a pass() comes before
/// all after a later take().
struct Baton {
#ifdef TRAJUDGE_THREAD_SANITIZER
  void pass() { __tsan_release(this); }
  void take() { __tsan_acquire(this); }
#else
  void pass() {}
  void take() {}
#endif
};

std::size_t usable_threads(int wanted) {
  if (wanted < 0) {
    throw Error("threads = " + std::to_string(wanted) + ": must be positive, or 0 for all cores");
  }
  if (wanted == 1) return 1;
  const int cores = tbb::info::default_concurrency();
  return static_cast<std::size_t>(wanted == 0 ? cores : std::min(wanted, cores));
}

/// Linux may leave a new thread on its parent's core for longer than a whole job takes. So a
/// worker that finds itself there steps off, and is then free to run anywhere again.
void step_off(int core) {
  cpu_set_t allowed;
  if (core != sched_getcpu() || sched_getaffinity(0, sizeof allowed, &allowed) != 0) return;
  cpu_set_t others = allowed;
  CPU_CLR(core, &others);
  sched_setaffinity(0, sizeof others, &others);
  sched_setaffinity(0, sizeof allowed, &allowed);
}

}  // namespace

struct ThreadArena::Pool {
  explicit Pool(int threads) : arena(threads) {}

  tbb::task_arena arena;
};

ThreadArena::ThreadArena(int threads) : size_(usable_threads(threads)) {}
ThreadArena::ThreadArena(ThreadArena&&) noexcept = default;
ThreadArena& ThreadArena::operator=(ThreadArena&&) noexcept = default;
ThreadArena::~ThreadArena() = default;

void ThreadArena::for_each(std::size_t count, FunctionRef<void(std::size_t, std::size_t)> task) {
  if (size_ == 1 || count <= 1) {
    for (std::size_t index = 0; index < count; ++index) task(index, 0);
    return;
  }
  const bool starting = !pool_;
  if (starting) pool_ = std::make_unique<Pool>(static_cast<int>(size_));
  std::atomic<int> callers_core = sched_getcpu();
  Baton start;
  Baton finish;
  start.pass();
  pool_->arena.execute([&] {
    tbb::parallel_for(std::size_t{0}, count, [&](std::size_t index) {
      if (starting && index == 0) sched_yield();  // Lets the new workers get as far as leaving.
      const auto worker = static_cast<std::size_t>(tbb::this_task_arena::current_thread_index());
      if (worker == 0) {
        callers_core.store(sched_getcpu(), std::memory_order_relaxed);
      } else {
        step_off(callers_core.load(std::memory_order_relaxed));
      }
      start.take();
      task(index, worker);
      finish.pass();
    });
  });
  finish.take();
}

}  // namespace trajudge
