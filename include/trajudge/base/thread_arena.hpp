#pragma once

#include <cstddef>
#include <memory>

#include "trajudge/base/function_ref.hpp"

namespace trajudge {

/// Threads of our own: using them sets no limit for the rest of the process.
class ThreadArena {
 public:
  /// At most `threads` threads, the caller's included; 0 means one per core. None starts until
  /// there is more than one task.
  explicit ThreadArena(int threads = 1);
  ThreadArena(ThreadArena&&) noexcept;
  ThreadArena& operator=(ThreadArena&&) noexcept;
  ~ThreadArena();

  std::size_t size() const { return size_; }

  /// Calls `task(index, worker)` for each index below `count` and waits. No two calls with the
  /// same `worker` (below size()) overlap, so it can select scratch memory. Each worker takes
  /// runs of consecutive indices. An exception from a task is rethrown here.
  void for_each(std::size_t count, FunctionRef<void(std::size_t index, std::size_t worker)> task);

 private:
  struct Pool;
  std::size_t size_;
  std::unique_ptr<Pool> pool_;
};

}  // namespace trajudge
