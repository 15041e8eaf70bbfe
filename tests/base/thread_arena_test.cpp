#include "trajudge/base/thread_arena.hpp"

#include <gmock/gmock.h>
#include <sched.h>

#include <numeric>
#include <vector>

#include "support/errors.hpp"

namespace trajudge {
namespace {

cpu_set_t allowed_cores() {
  cpu_set_t cores;
  sched_getaffinity(0, sizeof cores, &cores);
  return cores;
}

TEST(ThreadArena, RunsEachTaskOnceAndLeavesEveryThreadItsCores) {
  const cpu_set_t before = allowed_cores();
  ThreadArena arena(0);
  std::vector<int> runs(20'000);
  std::vector<std::size_t> per_worker(arena.size());
  for (int round = 0; round < 3; ++round) {
    arena.for_each(runs.size(), [&](std::size_t index, std::size_t worker) {
      const cpu_set_t now = allowed_cores();
      runs[index] += CPU_EQUAL(&now, &before) ? 1 : 100;
      ++per_worker[worker];
    });
  }
  EXPECT_THAT(runs, ::testing::Each(3));
  EXPECT_EQ(std::reduce(per_worker.begin(), per_worker.end()), 3 * runs.size());
}

TEST(ThreadArena, RefusesANegativeCount) {
  EXPECT_THAT([] { const ThreadArena arena(-1); }, testing::refuses("threads = -1"));
}

}  // namespace
}  // namespace trajudge
