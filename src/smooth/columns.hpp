// Solves for columns of samples that do not depend on each other, such as joints.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "smooth/chain.hpp"
#include "trajudge/base/function_ref.hpp"

namespace trajudge::smooth {

/// The factored band of one penalty, which all columns with that penalty and no gap can share.
class SharedFactor {
 public:
  SharedFactor(const Timeline& time, const Penalty& penalty);

  /// Smooths all columns of `y`, given frame after frame, into `x`, and returns the cost of each.
  /// That of a column with a gap is not finite, and its `x` has no meaning.
  std::vector<double> solve(std::span<const double> y, std::span<double> x) const;

  /// Of the normal matrix.
  double log_determinant() const;
  double trace_of_inverse() const;

  const Timeline& time() const { return time_; }
  const Penalty& penalty() const { return penalty_; }
  bool damped() const { return penalty_[1] > 0 || penalty_[2] > 0; }
  const Curvature<double>& first_frame() const { return first_frame_; }
  const Gain<double>& gain(std::size_t k) const {
    return gains_[std::min(time_.frames() - 1 - k, gains_.size() - 1)];
  }

 private:
  Timeline time_;
  Penalty penalty_;
  Curvature<double> first_frame_;
  std::vector<Gain<double>> gains_;  ///< From the last frame back, until they no longer change.
};

/// The frames that stay as they are.
struct Pins {
  std::size_t start = 0;
  std::size_t end = 0;

  bool any() const { return start > 0 || end > 0; }
  bool holds(std::size_t k, std::size_t frames) const { return k < start || k + end >= frames; }
};

/// All columns, frame after frame.
struct Columns {
  Timeline time;
  Pins pins;
  std::span<const double> y;  ///< The input, with NaN in its gaps.
  std::span<double> x;        ///< The result.
  int threads = 1;

  std::size_t width() const { return y.size() / time.frames(); }
};

/// One column with a factor of its own.
struct ColumnTask {
  std::size_t column = 0;
  Penalty penalty{};
  Limits limits;
  std::vector<double> trust;  ///< If not empty, a factor on each frame's squared data weight.
  /// The column of `x` is the optimum already, but for any pins, limits and factors of trust.
  bool presolved = false;

  double cost = 0;        ///< Filled in by the solve, like the next; not always under `trust`.
  bool converged = true;  ///< Only limits need iterations.
};

/// Solves `tasks` over all frames at once, one in each vector lane. `done` is told their share now
/// and then.
void solve_whole(const Columns& columns, std::span<ColumnTask> tasks,
                 FunctionRef<void(double)> done);

/// Solves every column without limits, and returns the costs. Throws Error, starting with
/// `label(column)`, for one whose values do not determine a result.
std::vector<double> solve_all(const Columns& columns, std::span<const Penalty> penalties,
                              FunctionRef<std::string(std::size_t)> label);

}  // namespace trajudge::smooth
