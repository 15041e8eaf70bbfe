#include "smooth/glitches.hpp"

#include <algorithm>
#include <map>

#include "smooth/windows.hpp"

namespace trajudge::smooth {
namespace {

/// A glitch lies this many standard deviations of the residuals around it off the smoothed course.
constexpr double deviations = 6;
/// The standard deviation of normal noise, over the median of its size.
constexpr double deviation_per_median = 1.4826;
/// Nothing smaller is a glitch: in rad or m, and as a share of the joint's range up to 1 rad or m.
constexpr double least_size = 1e-3;
constexpr double least_share_of_range = 0.02;

/// Frames of one column among which some residual exceeds `threshold`.
struct Stretch {
  std::size_t column;
  std::size_t first;
  std::size_t end;
  double threshold;
};

/// y − x, judged in blocks of frames, each against itself and its two neighbours: fast motion
/// leaves larger residuals than rest does, and is no glitch.
class Residuals {
 public:
  Residuals(const Timeline& time, std::span<const double> y, std::span<const double> x,
            std::optional<double> cutoff_hz)
      : y_(y), x_(x), frames_(time.frames()), width_(y.size() / frames_) {
    const double period = cutoff_hz ? 1 / (*cutoff_hz * time.step()) : 0;
    block_ = static_cast<std::size_t>(std::clamp(period, 24.0, 1e9));
  }

  /// The size of a residual; 0 in a gap.
  double at(std::size_t k, std::size_t column) const {
    const double size = std::abs(y_[k * width_ + column] - x_[k * width_ + column]);
    return size > 0 ? size : 0;
  }

  std::vector<Stretch> stretches() const {
    const std::size_t blocks = (frames_ + block_ - 1) / block_;
    std::vector<double> sums((blocks + 2) * width_);
    std::vector<double> peaks(blocks * width_);
    std::vector<double> lowest(x_.begin(), x_.begin() + static_cast<std::ptrdiff_t>(width_));
    std::vector<double> highest = lowest;
    for (std::size_t k = 0; k < frames_; ++k) {
      double* sum = &sums[(k / block_ + 1) * width_];
      double* peak = &peaks[k / block_ * width_];
      for (std::size_t j = 0; j < width_; ++j) {
        const double size = at(k, j);
        sum[j] += size;
        peak[j] = std::max(peak[j], size);
      }
      for (std::size_t j = 0; j < width_ && k % 4 == 0; ++j) {
        lowest[j] = std::min(lowest[j], x_[k * width_ + j]);
        highest[j] = std::max(highest[j], x_[k * width_ + j]);
      }
    }
    std::vector<Stretch> found;
    for (std::size_t i = 0; i < peaks.size(); ++i) {
      const std::size_t j = i % width_;
      const double floor =
          std::max(least_size, least_share_of_range * std::min(1.0, highest[j] - lowest[j]));
      // The mean is cheap, and rules out nearly every block before the median is needed.
      const double mean =
          (sums[i] + sums[i + width_] + sums[i + 2 * width_]) / static_cast<double>(3 * block_);
      if (peaks[i] <= std::max(floor, 4 * mean)) continue;
      const std::size_t first = i / width_ * block_;
      const double threshold =
          std::max(floor, deviations * deviation_per_median * median_around(first, j));
      if (peaks[i] > threshold)
        found.push_back({j, first, std::min(frames_, first + block_), threshold});
    }
    return found;
  }

 private:
  double median_around(std::size_t first, std::size_t column) const {
    std::vector<double> sizes;
    for (std::size_t k = first - std::min(first, block_); k < std::min(frames_, first + 2 * block_);
         ++k) {
      if (!std::isnan(y_[k * width_ + column])) sizes.push_back(at(k, column));
    }
    std::ranges::nth_element(sizes, sizes.begin() + std::ssize(sizes) / 2);
    return sizes[sizes.size() / 2];
  }

  std::span<const double> y_;
  std::span<const double> x_;
  std::size_t frames_;
  std::size_t width_;
  std::size_t block_;
};

}  // namespace

std::vector<Glitch> find_suspects(const Timeline& time, std::span<const double> y,
                                  std::span<const double> x, std::optional<double> cutoff_hz) {
  if (y.empty()) return {};
  const Residuals residuals(time, y, x, cutoff_hz);
  std::vector<Glitch> suspects;
  for (const auto& [column, first, end, threshold] : residuals.stretches()) {
    // A glitch drags the smoothed course away from its innocent neighbours too.
    constexpr std::size_t reach = 6;
    for (std::size_t k = first; k < end; ++k) {
      const double size = residuals.at(k, column);
      bool stands_out = size > threshold;
      for (std::size_t i = k - std::min(k, reach);
           stands_out && i <= k + reach && i < time.frames(); ++i) {
        stands_out = size > 0.7 * residuals.at(i, column);
      }
      if (stands_out) suspects.push_back({k, column, size});
    }
  }
  std::ranges::sort(suspects);
  return suspects;
}

std::vector<Glitch> reweight(const Columns& columns, std::span<const Penalty> penalties,
                             std::optional<double> cutoff_hz) {
  constexpr int rounds = 8;
  const std::size_t frames = columns.time.frames();
  const Residuals residuals(columns.time, columns.y, columns.x, cutoff_hz);
  const auto stretches = residuals.stretches();
  std::vector<ColumnTask> tasks;
  std::map<std::size_t, std::size_t> task_of;
  for (const Stretch& stretch : stretches) {
    if (task_of.try_emplace(stretch.column, tasks.size()).second) {
      tasks.push_back(
          {stretch.column, penalties[stretch.column], {}, std::vector(frames, 1.0), true});
    }
  }
  for (int round = 0; round < rounds; ++round) {
    for (const auto& [column, first, end, threshold] : stretches) {
      auto& trust = tasks[task_of[column]].trust;
      for (std::size_t k = first; k < end; ++k) {
        // Huber's weights have one optimum; from there, Cauchy's let go of what is far off.
        const double excess = residuals.at(k, column) / threshold;
        trust[k] = round < rounds / 2 ? 1 / std::max(1.0, excess) : 1 / (1 + excess * excess);
      }
    }
    solve_each(columns, tasks, [](double) {});
  }
  std::vector<Glitch> glitches;
  for (const auto& [column, first, end, threshold] : stretches) {
    for (std::size_t k = first; k < end; ++k) {
      const double size = residuals.at(k, column);
      if (size > threshold && !columns.pins.holds(k, frames)) glitches.push_back({k, column, size});
    }
  }
  return glitches;
}

std::vector<Glitch> as_base_glitches(std::span<const Glitch> glitches) {
  std::map<std::size_t, double> sizes;
  for (const Glitch& glitch : glitches)
    sizes[glitch.frame] = std::max(sizes[glitch.frame], glitch.size);
  std::vector<Glitch> merged;
  merged.reserve(sizes.size());
  for (const auto& [frame, size] : sizes) merged.push_back({frame, std::nullopt, size});
  return merged;
}

}  // namespace trajudge::smooth
