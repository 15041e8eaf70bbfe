// A long motion is solved in overlapping windows, as what happens at one frame fades within some
// periods of the cutoff. That bounds the memory, and spares all windows in which nothing changes.
//
// Two windows are joined where both give the same frames and no derivative is at its limit. Every
// condition of optimality then holds for the joined motion, as it does for one side or the other.
// A column without such a seam is solved again in longer windows, and in the end as a whole.
#include "smooth/windows.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <optional>
#include <utility>

#include "base/interruption.hpp"
#include "smooth/limits.hpp"

namespace trajudge::smooth {
namespace {

constexpr std::size_t overlaps_per_window = 16;

/// Frames over whose half a disturbance fades to about 1e-13 of its size.
double overlap_for(const Penalty& penalty) {
  double radians_per_frame = 1;
  for (std::size_t p = 1; p <= max_order; ++p) {
    if (penalty[p] == 0) continue;
    const double cutoff = std::pow(penalty[0] / penalty[p], 0.5 / static_cast<double>(p));
    radians_per_frame = std::min(radians_per_frame, cutoff);
  }
  return 120 / radians_per_frame;
}

/// A run of frames, and the columns that were solved in it.
struct Window {
  std::size_t first = 0;
  std::size_t end = 0;
  std::vector<double> x;
  std::vector<bool> solved;  ///< By column. The others are as in Columns::x.
};

class WindowedSolve {
 public:
  WindowedSolve(const Columns& columns, std::vector<ColumnTask*> tasks, std::size_t overlap)
      : columns_(columns),
        tasks_(std::move(tasks)),
        width_(columns.width()),
        overlap_(overlap),
        written_(width_) {}

  /// Returns the tasks that found no seam.
  std::vector<ColumnTask*> run(FunctionRef<void(double)> done) && {
    const std::size_t frames = columns_.time.frames();
    const std::size_t length = overlaps_per_window * overlap_;
    for (std::size_t first = 0; now_.end < frames && !tasks_.empty(); first += length - overlap_) {
      allow_interruption();
      std::swap(before_, now_);
      now_.first = first;
      now_.end = first + length + overlap_ > frames ? frames : first + length;
      solve_window();
      if (first > 0) join_windows();
      done(static_cast<double>(now_.end) / static_cast<double>(frames));
    }
    for (const ColumnTask* task : tasks_) write(now_, task->column, frames);
    sum_costs();
    return std::move(failed_);
  }

 private:
  void solve_window() {
    const std::size_t first = now_.first;
    const std::size_t count = now_.end - first;
    const std::size_t frames_after = columns_.time.frames() - now_.end;
    const auto [start, end] = columns_.pins;
    now_.x.resize(count * width_);
    now_.solved.assign(width_, false);
    const Columns part{columns_.time.part(first, count),
                       {start - std::min(start, first), end - std::min(end, frames_after)},
                       columns_.y.subspan(first * width_, count * width_),
                       now_.x,
                       columns_.threads};

    std::vector<Roughness> roughness;
    const auto breaks_limits = [&](const ColumnTask& task) {
      if (task.limits == Limits()) return false;
      if (roughness.empty()) {
        roughness = measure_roughness(part.time.stamps(),
                                      columns_.x.subspan(first * width_, count * width_));
      }
      return !complies(roughness[task.column], task.limits);
    };
    std::vector<ColumnTask> parts;
    for (const ColumnTask* task : tasks_) {
      std::span<const double> trust = task->trust;
      if (!trust.empty()) trust = trust.subspan(first, count);
      const bool doubted = std::ranges::any_of(trust, [](double factor) { return factor != 1; });
      if (task->presolved && !part.pins.any() && !doubted && !breaks_limits(*task)) continue;
      parts.push_back({task->column, task->penalty, task->limits, {trust.begin(), trust.end()}});
      now_.solved[task->column] = true;
    }
    solve_whole(part, parts, [](double) {});
    for (const ColumnTask& one : parts) {
      if (one.converged && std::isfinite(one.cost)) continue;
      give_up_on([&](const ColumnTask& task) { return task.column == one.column; });
    }
  }

  void join_windows() {
    give_up_on([&](const ColumnTask& task) {
      const std::size_t column = task.column;
      if (!before_.solved[column] && !now_.solved[column]) return false;
      const std::optional<std::size_t> seam = find_seam(task);
      if (seam) write(before_, column, *seam);
      return !seam;
    });
  }

  void give_up_on(FunctionRef<bool(const ColumnTask&)> fails) {
    std::erase_if(tasks_, [&](ColumnTask* task) {
      if (!fails(*task)) return false;
      task->presolved = false;
      failed_.push_back(task);
      return true;
    });
  }

  double at(const Window& window, std::size_t k, std::size_t column) const {
    return window.solved[column] ? window.x[(k - window.first) * width_ + column]
                                 : columns_.x[k * width_ + column];
  }

  void write(const Window& window, std::size_t column, std::size_t end) {
    const std::size_t first = std::exchange(written_[column], end);
    if (!window.solved[column]) return;
    for (std::size_t k = first; k < end; ++k)
      columns_.x[k * width_ + column] = at(window, k, column);
  }

  /// The first frame to take from the later window, as near the middle of the overlap as can be.
  std::optional<std::size_t> find_seam(const ColumnTask& task) const {
    double lowest = Limits::none;
    double highest = -Limits::none;
    for (std::size_t k = now_.first; k < before_.end; ++k) {
      lowest = std::min(lowest, at(now_, k, task.column));
      highest = std::max(highest, at(now_, k, task.column));
    }
    // A step at the seam costs more the stiffer the penalty is.
    const double stiffness = std::ranges::max(task.penalty) / task.penalty[0];
    const double tolerance =
        1e-8 * (highest - lowest) / std::sqrt(stiffness) +
        64 * std::numeric_limits<double>::epsilon() * std::max(-lowest, highest);
    const std::size_t middle = (now_.first + before_.end) / 2;
    for (std::size_t away = 0; away < overlap_ / 3; away += 2) {
      for (const std::size_t seam : {middle + away, middle - away}) {
        if (can_join(task, seam, tolerance)) return seam;
      }
    }
    return std::nullopt;
  }

  bool can_join(const ColumnTask& task, std::size_t seam, double tolerance) const {
    constexpr std::size_t reach = max_order + 1;
    std::vector<double> joined;
    for (std::size_t k = seam - reach; k < seam + reach; ++k) {
      const double earlier = at(before_, k, task.column);
      const double later = at(now_, k, task.column);
      if (!(std::abs(earlier - later) <= tolerance)) return false;
      joined.push_back(k < seam ? earlier : later);
    }
    const auto t = columns_.time.stamps().subspan(seam - reach, joined.size());
    for (std::size_t order = 1; order <= max_order; ++order) {
      for (const double value : derivative(t, joined, order)) {
        if (std::abs(value) > 0.999 * task.limits.highest(order)) return false;
      }
    }
    return true;
  }

  void sum_costs() {
    std::erase_if(tasks_, [](const ColumnTask* task) { return !task->trust.empty(); });
    if (tasks_.empty()) return;
    std::vector<Levels<double>> later(tasks_.size());
    std::vector<Levels<double>> squares(tasks_.size());
    for (std::size_t k = columns_.time.frames(); k-- > 0;) {
      const Stage stage = columns_.time.stage(k);
      std::array<double, max_order> per_span{};
      for (std::size_t p = 0; p < max_order; ++p) {
        if (stage.share[p + 1] > 0) per_span[p] = 1 / stage.span[p];
      }
      for (std::size_t i = 0; i < tasks_.size(); ++i) {
        const std::size_t place = k * width_ + tasks_[i]->column;
        double level = columns_.x[place];
        const double miss = level - columns_.y[place];
        if (!std::isnan(columns_.y[place])) squares[i][0] += miss * miss;
        for (std::size_t p = 0; p < max_order; ++p) {
          level = (std::exchange(later[i][p], level) - level) * per_span[p];
          squares[i][p + 1] += stage.share[p + 1] * level * level;
        }
      }
    }
    for (std::size_t i = 0; i < tasks_.size(); ++i) {
      tasks_[i]->cost = 0.5 * std::inner_product(squares[i].begin(), squares[i].end(),
                                                 tasks_[i]->penalty.begin(), 0.0);
    }
  }

  const Columns& columns_;
  std::vector<ColumnTask*> tasks_;
  std::vector<ColumnTask*> failed_;
  std::size_t width_;
  std::size_t overlap_;
  std::vector<std::size_t> written_;  ///< For each column, the frames that are final.
  Window before_;
  Window now_;
};

}  // namespace

void solve_each(const Columns& columns, std::span<ColumnTask> tasks,
                FunctionRef<void(double)> done) {
  // With fewer, the windows of a column that finds no seam are too large a waste.
  constexpr std::size_t least_windows = 6;
  const double longest_overlap =
      static_cast<double>(columns.time.frames()) / (least_windows * overlaps_per_window);
  std::vector<ColumnTask*> windowed;
  std::vector<ColumnTask*> whole;
  double overlap = 0;
  for (ColumnTask& task : tasks) {
    const double needed = overlap_for(task.penalty);
    (needed <= longest_overlap ? windowed : whole).push_back(&task);
    if (needed <= longest_overlap) overlap = std::max(overlap, needed);
  }
  while (!windowed.empty() && overlap <= longest_overlap) {
    windowed =
        WindowedSolve(columns, std::move(windowed), static_cast<std::size_t>(overlap)).run(done);
    overlap *= 6;
  }
  whole.insert(whole.end(), windowed.begin(), windowed.end());

  std::vector<ColumnTask> rest;
  rest.reserve(whole.size());
  for (ColumnTask* task : whole) rest.push_back(std::move(*task));
  solve_whole(columns, rest, done);
  for (std::size_t i = 0; i < rest.size(); ++i) *whole[i] = std::move(rest[i]);
}

}  // namespace trajudge::smooth
