#include "trajudge/base/thread_arena.hpp"

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <string>

#include "trajudge/base/error.hpp"

namespace trajudge {
namespace {

std::size_t usable_threads(int wanted) {
  if (wanted < 0) {
    throw Error("threads = " + std::to_string(wanted) + ": must be positive, or 0 for all cores");
  }
  if (wanted == 1) return 1;
  const int cores = tbb::info::default_concurrency();
  return static_cast<std::size_t>(wanted == 0 ? cores : std::min(wanted, cores));
}

}  // namespace

struct ThreadArena::Pool {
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
  if (!pool_) {
    pool_ = std::make_unique<Pool>();
    pool_->arena.initialize(static_cast<int>(size_));
  }
  pool_->arena.execute([&] {
    tbb::parallel_for(std::size_t{0}, count, [&](std::size_t index) {
      task(index, static_cast<std::size_t>(tbb::this_task_arena::current_thread_index()));
    });
  });
}

}  // namespace trajudge
