#include "smooth/columns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "smooth/windows.hpp"
#include "trajudge/base/error.hpp"
#include "trajudge/base/thread_arena.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "smooth/columns.cpp"
#include <hwy/foreach_target.h>
// This must follow foreach_target.h.
#include "smooth/interior_point-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace trajudge::smooth::HWY_NAMESPACE {
namespace {

struct Worker {
  LaneChain chain;
  InteriorPoint limits;

  void solve(const Columns& columns, std::span<ColumnTask> tasks) {
    chain.load(columns, tasks);
    chain.newton_step<true>([](std::size_t, LocalCost&) {},
                            [&](std::size_t k, const Levels<Lanes>& step) HWY_ATTR {
                              for (std::size_t p = 0; p <= max_order; ++p) {
                                chain.levels(k)[p] += step[p];
                              }
                            });
    if (tasks.front().limits != Limits()) limits.solve(chain);
    chain.store();
  }
};

void solve_in_lanes(const Columns& columns, std::span<ColumnTask> tasks,
                    FunctionRef<void(double)> done) {
  constexpr std::size_t least_frames_for_threads = 2000;
  ThreadArena arena(columns.time.frames() < least_frames_for_threads ? 1 : columns.threads);
  std::vector<Worker> workers(arena.size());
  const std::size_t groups = (tasks.size() + Lanes::count - 1) / Lanes::count;
  for (std::size_t first = 0; first < groups; first += arena.size()) {
    arena.for_each(std::min(arena.size(), groups - first),
                   [&](std::size_t i, std::size_t) HWY_ATTR {
                     const auto rest = tasks.subspan((first + i) * Lanes::count);
                     workers[i].solve(columns, rest.first(std::min(rest.size(), Lanes::count)));
                   });
    done(static_cast<double>(first + 1) / static_cast<double>(groups));
  }
}

}  // namespace
}  // namespace trajudge::smooth::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace trajudge::smooth {
namespace {

/// Throws Error unless the values of a column determine its result.
void check_column(const Columns& columns, const ColumnTask& task, std::string_view label) {
  const std::size_t frames = columns.time.frames();
  const std::size_t width = columns.width();
  std::size_t present = 0;
  for (std::size_t k = 0; k < frames; ++k) {
    const double value = columns.y[k * width + task.column];
    if (std::abs(value) > 1e100) {
      throw Error(fmt::format("{}, frame {}: {} is too large to be a position", label, k, value));
    }
    if (!std::isnan(value)) {
      ++present;
    } else if (columns.pins.holds(k, frames)) {
      throw Error(fmt::format("{}, frame {}: the frame is pinned, but has no value", label, k));
    }
  }
  std::size_t needed = frames;
  for (std::size_t order = max_order; order > 0; --order) {
    if (task.penalty[order] > 0) needed = order;
  }
  if (present < needed) {
    throw Error(fmt::format("{} has values in {} frames, too few to fill the other {}", label,
                            present, frames - present));
  }
}

}  // namespace

HWY_EXPORT(solve_in_lanes);

void solve_whole(const Columns& columns, std::span<ColumnTask> tasks,
                 FunctionRef<void(double)> done) {
  if (!tasks.empty()) HWY_DYNAMIC_DISPATCH(solve_in_lanes)(columns, tasks, done);
}

std::vector<double> solve_all(const Columns& columns, std::span<const Penalty> penalties,
                              FunctionRef<std::string(std::size_t)> label) {
  if (penalties.empty()) return {};
  // A penalty that most columns have is the median of all.
  std::vector<Penalty> sorted(penalties.begin(), penalties.end());
  std::ranges::nth_element(sorted, sorted.begin() + std::ssize(sorted) / 2);
  const Penalty common = sorted[sorted.size() / 2];
  std::vector<double> costs = SharedFactor(columns.time, common).solve(columns.y, columns.x);

  std::vector<ColumnTask> tasks;
  for (std::size_t j = 0; j < penalties.size(); ++j) {
    const bool presolved = std::isfinite(costs[j]) && penalties[j] == common;
    if (presolved && !columns.pins.any()) continue;
    tasks.push_back({.column = j, .penalty = penalties[j], .presolved = presolved});
    if (!std::isfinite(costs[j])) check_column(columns, tasks.back(), label(j));
  }
  solve_each(columns, tasks, [](double) {});
  for (const ColumnTask& task : tasks) {
    if (!std::isfinite(task.cost)) throw Error(label(task.column) + ": its weights are too large");
    costs[task.column] = task.cost;
  }
  return costs;
}

}  // namespace trajudge::smooth
#endif
